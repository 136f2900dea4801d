#include "core/layout/diagnose/measures/shift_search.h"
#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>
#include <numbers>

namespace faltung::layout::diagnosis {

namespace {

constexpr double turn = 2 * std::numbers::pi;

/// The angle by which GOT turns against EXPECTED from one bin to the next along an axis, in turns.
double phaseStep(const Inquiry& inquiry, int axis) {
    const Index3& size = inquiry.got().size();
    Index3 step;
    step[axis] = 1;
    const Index stride = size.offsetOf(step);
    const auto ratioAt = [&](Index i) { return inquiry.got()[i] * std::conj(inquiry.expected()[i]); };
    Complex sum;
    for (Index i = 0; i + stride < inquiry.got().count(); ++i) {
        if (i / stride % size[axis] + 1 < size[axis]) {
            sum += ratioAt(i + stride) * std::conj(ratioAt(i));
        }
    }
    return isFinite(sum) ? std::arg(sum) / turn : 0;
}

} // namespace

void tryShift(Inquiry& inquiry) {
    acceptUpToShift(inquiry, inquiry.expected(), {});
}

void tryPhaseRamp(Inquiry& inquiry) {
    const Samples& expected = inquiry.expected();
    if (!inquiry.haveSameShape() || !expected.array().isComplex() || inquiry.isSettled()) {
        return;
    }
    const std::array steps{phaseStep(inquiry, 0), phaseStep(inquiry, 1), phaseStep(inquiry, 2)};
    const Index bins = expected.size()[2];
    for (const Index columns : {bins, greater<Index>(2 * bins - 2, 1), 2 * bins - 1}) {
        const Index3 period{{expected.size()[0], expected.size()[1], columns}};
        Index3 offset;
        for (int axis = 0; axis < 3; ++axis) {
            offset[axis] = -std::llround(steps.at(axis) * static_cast<double>(period[axis]));
        }
        const auto fit = inquiry.fit([&](Index i) {
            const Index3 bin = expected.size().positionOf(i);
            double turns = 0;
            for (int axis = 0; axis < 3; ++axis) {
                turns -= static_cast<double>(bin[axis] * offset[axis] % period[axis]) /
                         static_cast<double>(period[axis]);
            }
            return expected[i] * std::polar(1.0, turn * turns);
        });
        if (fit && fit->telling > 1) {
            inquiry.accept(*fit,
                           {{.kind = "kernel-origin",
                             .message = fmt::format("The magnitudes are right, but the phases are those "
                                                    "of a signal that was shifted by {}.",
                                                    formatPosition(offset, expected.rank())),
                             .fix = "Put the origin at index 0 (ifftshift) before the transform."}});
            return;
        }
    }
}

} // namespace faltung::layout::diagnosis
