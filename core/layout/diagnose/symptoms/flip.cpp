#include "core/layout/diagnose/measures/shift_search.h"
#include "core/layout/diagnose/symptoms.h"

#include <fmt/ranges.h>

namespace faltung::layout::diagnosis {

namespace {

/// `pivot` is 0 for a plain reversal, and 1 for the one that leaves index 0 in its place.
Complex flippedAt(const Samples& samples, Index offset, const Index3& isFlipped, Index pivot) {
    Index3 position = samples.size().positionOf(offset);
    for (int axis = 0; axis < 3; ++axis) {
        if (isFlipped[axis] != 0) {
            position[axis] = modulo(pivot - 1 - position[axis], samples.size()[axis]);
        }
    }
    return samples.at(position);
}

Finding flipFinding(const Samples& expected, const Index3& isFlipped, Index pivot) {
    std::vector<int> axes;
    for (int axis = 0; axis < expected.rank(); ++axis) {
        if (isFlipped[axis + 3 - expected.rank()] != 0) {
            axes.push_back(axis);
        }
    }
    const bool isEveryAxis = std::ssize(axes) == expected.rank();
    const std::string where = isEveryAxis ? (expected.rank() == 1 ? "" : " on every axis")
                                          : fmt::format(" on axis {}", fmt::join(axes, " and "));
    return {.kind = "correlation",
            .message = fmt::format("The values are flipped: they run backwards{}{}.", where,
                                   pivot == 0 ? "" : ", about index 0"),
            .fix =
                isEveryAxis || pivot != 0
                    ? "A conjugated spectrum does this. Check that the second transform is CUFFT_INVERSE, "
                      "and that the product conjugates only the kernel, and only for a correlation."
                    : "Store and read that axis in the same direction; pictures are often kept bottom up."};
}

Finding conjugateFinding() {
    return {.kind = "correlation",
            .message = "The values are the complex conjugates of the right ones: each imaginary part has the "
                       "wrong sign.",
            .fix = "Check the direction (CUFFT_FORWARD is -1 and CUFFT_INVERSE is +1), and any conjugate in "
                   "the product: with it, the product correlates and does not convolve."};
}

} // namespace

void tryConjugate(Inquiry& inquiry) {
    if (!inquiry.haveSameShape() || !inquiry.expected().array().isComplex()) {
        return;
    }
    if (const auto fit = inquiry.fit([&](Index i) { return std::conj(inquiry.expected()[i]); })) {
        inquiry.accept(*fit, {conjugateFinding()});
    }
}

void tryFlip(Inquiry& inquiry) {
    const Samples& expected = inquiry.expected();
    const Index3 choices{{expected.rank() > 2 ? 2 : 1, expected.rank() > 1 ? 2 : 1, 2}};
    for (Index choice = choices.volume() - 1; choice > 0 && inquiry.haveSameShape(); --choice) {
        const Index3 isFlipped = choices.positionOf(choice);
        for (const Index pivot : {0, 1}) {
            if (const auto fit =
                    inquiry.fit([&](Index i) { return flippedAt(expected, i, isFlipped, pivot); })) {
                inquiry.accept(*fit, {flipFinding(expected, isFlipped, pivot)});
                return;
            }
        }
    }
}

void tryShiftedFlip(Inquiry& inquiry) {
    if (!inquiry.haveSameShape() || !inquiry.explanations().empty()) {
        return;
    }
    const Samples& expected = inquiry.expected();
    const Array& array = expected.array();
    const Index3 everyAxis{{1, 1, 1}};
    if (array.isComplex()) {
        const Samples conjugate(
            tabulate(array.shape(), array.domain(), [&](Index i) { return std::conj(expected[i]); }));
        acceptUpToShift(inquiry, conjugate, {conjugateFinding()});
    }
    const Samples flipped(tabulate(array.shape(), array.domain(),
                                   [&](Index i) { return flippedAt(expected, i, everyAxis, 0); }));
    acceptUpToShift(inquiry, flipped, {flipFinding(expected, everyAxis, 0)});
}

} // namespace faltung::layout::diagnosis
