#include "core/layout/checks/inspection.h"

namespace faltung::layout {
namespace {

std::string signalsOf(Index count, const Shape& shape) {
    return fmt::format("{} signal{} of {}", count, count == 1 ? "" : "s", formatShape(shape));
}

struct Diagnosis {
    const char* kind;
    std::string explanation;
};

Diagnosis diagnoseShape(const Setup& setup, const Transform& transform) {
    const Shape& meant = transform.input.meantSize;
    const Shape& n = transform.fft.n;
    if (meant.size() != n.size()) {
        return {"wrong-rank", meant.size() < n.size()
                                  ? "A transform of higher rank mixes the signals with one another."
                                  : "A transform of lower rank is not the transform of the whole array."};
    }
    if (meant == n) {
        return {"plan-length", "batch counts the signals."};
    }
    if (setup.data.order == Order::Fortran && transform.input.lastExec < 0 &&
        std::equal(n.begin(), n.end(), meant.rbegin())) {
        return {"column-major",
                fmt::format("To cuFFT, a {} array in Fortran order is a {} one{}.", formatShape(n),
                            formatShape(meant),
                            transform.fft.isReal() ? ", and your first index is the halved one" : "")};
    }
    if (std::ranges::is_permutation(meant, n)) {
        return {"swapped-dimensions",
                fmt::format(
                    "n[0] is the slowest axis, so cuFFT takes rows to be {} long, and yours are {}. Square "
                    "data would hide this, and so does a round trip.",
                    n.back(), meant.back())};
    }
    if (transform.fft.isToReal() && n.back() != meant.back() && n.back() / 2 == meant.back() / 2) {
        return {"plan-length",
                fmt::format("Rows of {} and of {} both have {} bins: the count of bins does not "
                            "tell odd from even.",
                            meant.back(), n.back(), n.back() / 2 + 1)};
    }
    if (transform.fft.isReal() && n.back() == meant.back() / 2 + 1) {
        return {"plan-length", "R2C and C2R are both planned with the real size, not the number of bins."};
    }
    return {"plan-length", "n is the size of one signal, whatever the batch."};
}

/// A mistake in the data's own transform is made in every plan of that size; one in an inverse, only there.
std::function<void(Setup&)> resizing(const Transform& transform) {
    return [name = transform.plan.name, wrong = transform.fft, n = transform.input.meantSize,
            count = transform.input.meantCount, isFirst = transform.input.lastExec < 0](Setup& setup) {
        for (Plan& plan : setup.plans) {
            if (plan.name == name || (isFirst && plan.fft.n == wrong.n)) {
                setFft(plan, resized(setup, plan, n, plan.fft.batch == wrong.batch ? count : plan.fft.batch));
            }
        }
    };
}

void reportShape(Inspection& inspection, const Transform& transform) {
    const Content& input = transform.input;
    const auto [kind, explanation] = diagnoseShape(inspection.setup(), transform);
    inspection.report({.kind = kind,
                       .severity = input.lastExec < 0 ? Severity::Error : severityFor(input),
                       .message = fmt::format("Plan '{}' transforms {}, but {} {}. {}", transform.plan.name,
                                              signalsOf(transform.fft.batch, transform.fft.n),
                                              input.lastExec < 0 ? "memory holds" : "the spectrum came from",
                                              signalsOf(input.meantCount, input.meantSize), explanation),
                       .fix = fmt::format("Plan rank {}, n {}, batch {}.", input.meantSize.size(),
                                          braces(input.meantSize), input.meantCount),
                       .apply = resizing(transform),
                       .mark = markAll(transform.read)});
}

/// The signal has been padded to the plan's size, and the kernel has not.
void reportUnpaddedKernel(Inspection& inspection, const Transform& transform) {
    const Shape& n = transform.fft.n;
    inspection.report(
        {.kind = "plan-length",
         .message = fmt::format("Plan '{}' transforms {}, but the kernel is written as {}.",
                                transform.plan.name, formatShape(n), formatShape(transform.input.meantSize)),
         .fix = fmt::format("Pad the kernel with zeros to {}.", formatShape(n)),
         .apply = [write = transform.input.write,
                   n](Setup& setup) { actionAt<Write>(setup, write).paddedTo = n; },
         .mark = markAll(transform.read)});
}

void checkAgainstData(Inspection& inspection, const Transform& transform, std::vector<Shape>& wrongSizes) {
    const Setup& setup = inspection.setup();
    const Content& input = transform.input;
    const Shape& n = transform.fft.n;
    if ((input.meantSize == n && input.meantCount == transform.fft.batch) ||
        std::ranges::count(wrongSizes, n) > 0) {
        return;
    }
    if (input.write >= 0 && actionAt<Write>(setup, input.write).operand == Operand::Kernel &&
        !std::ranges::is_permutation(input.meantSize, n) &&
        std::ranges::equal(operandShape(setup, Operand::Kernel), n, std::less_equal{})) {
        reportUnpaddedKernel(inspection, transform);
        return;
    }
    wrongSizes.push_back(n);
    reportShape(inspection, transform);
}

void checkAgainstForward(Inspection& inspection, const Transform& inverse) {
    const Transform& forward = inspection.transformAt(inverse.input.lastExec);
    const bool isSame = forward.fft.n == inverse.fft.n && forward.fft.batch == inverse.fft.batch;
    if (isSame || !undoes(inspection.setup(), inverse.exec, inverse.input) ||
        forward.fft.n != inverse.input.meantSize) {
        return;
    }
    // After unknown code, a spectrum of another size may be another spectrum altogether.
    const bool isSuspect =
        forward.written.lattice.counts == inverse.read.lattice.counts ||
        (forward.fft.n != inverse.fft.n && std::ranges::is_permutation(forward.fft.n, inverse.fft.n));
    if (!inverse.input.mayBeRearranged || isSuspect) {
        reportShape(inspection, inverse);
    }
}

} // namespace

void checkShapes(Inspection& inspection) {
    const Data& data = inspection.setup().data;
    if (data.shape.empty()) {
        inspection.cannotCheck("the shape and order of the data, against n");
    }
    std::vector<Shape> wrongSizes;
    for (const Transform& transform : inspection.transforms()) {
        if (transform.input.lastExec >= 0) {
            checkAgainstForward(inspection, transform);
            continue;
        }
        checkAgainstData(inspection, transform, wrongSizes);
        if (!data.count && transform.fft.batch > 1) {
            inspection.cannotCheck("the number of signals, against batch");
        }
    }
}

} // namespace faltung::layout
