#include "core/layout/checks/inspection.h"

namespace faltung::layout {

void checkPrecision(Inspection& inspection) {
    if (!inspection.setup().data.precision) {
        inspection.cannotCheck("the type of the data, against the plan's precision");
    }
    for (const Transform& transform : inspection.transforms()) {
        const ElementType stored = transform.input.stored.element;
        if (stored.precision == transform.fft.precision() ||
            (transform.input.lastExec >= 0 && transform.input.mayBeRearranged)) {
            continue;
        }
        const TransformType type = atPrecision(transform.fft.type, stored.precision);
        inspection.report(
            {.kind = "precision-mismatch",
             .severity = severityFor(transform.input),
             .message = fmt::format(
                 "'{}' holds {} values of {} bytes, but the {} plan '{}' reads it as {} values of {}. "
                 "A cast silences the compiler and converts nothing.",
                 inspection.bufferName(transform.read), typeName(stored), stored.bytes(),
                 nameOf(transform.fft.type), transform.plan.name, typeName(transform.read.element),
                 transform.read.element.bytes()),
             .fix = fmt::format("Plan CUFFT_{0} and call cufftExec{0}.", nameOf(type)),
             .apply = [name = transform.plan.name,
                       type](Setup& setup) { setup.plans[planIndex(setup, name)].fft.type = type; },
             .mark = markAll(transform.read)});
    }
}

} // namespace faltung::layout
