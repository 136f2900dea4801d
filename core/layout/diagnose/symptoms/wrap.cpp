#include "core/layout/diagnose/measures/shift_search.h"
#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

/// The shortest distance after which GOT repeats itself along an axis, or the axis's length.
Index periodOf(const Samples& got, int axis) {
    const Index length = got.size()[axis];
    const auto repeatsAt = [&](Index offset, Index period) {
        Index3 other = got.size().positionOf(offset);
        other[axis] += other[axis] + period < length ? period : -period;
        // A result that was read modulo its size repeats to the last bit, or nearly.
        return !got.contains(other) || magnitude(got.at(other) - got[offset]) <= 1e-6 * got.peak();
    };
    // A transform at least as long as the signal leaves less than half of the full result to wrap.
    Index budget = 16 * got.count() + 4096;
    for (Index period = divideUp(length, 2); period < length && budget > 0; ++period) {
        Index offset = 0;
        while (offset < got.count() && repeatsAt(offset, period)) {
            ++offset;
        }
        if (offset == got.count()) {
            return period;
        }
        budget -= offset;
    }
    return length;
}

} // namespace

Complex foldedAt(const Samples& samples, const Index3& position, const Index3& period) {
    Complex sum;
    Index3 at;
    for (at[0] = modulo(position[0], period[0]); at[0] < samples.size()[0]; at[0] += period[0]) {
        for (at[1] = modulo(position[1], period[1]); at[1] < samples.size()[1]; at[1] += period[1]) {
            for (at[2] = modulo(position[2], period[2]); at[2] < samples.size()[2]; at[2] += period[2]) {
                sum += samples.at(at);
            }
        }
    }
    return sum;
}

Finding wrapFinding(const Shape& fftSize, const Shape& sizeNeeded) {
    return {.kind = "wrap-around",
            .message = fmt::format("The result wraps around: a transform of size {} is too short for the {} "
                                   "values of the full convolution, so its end is added to its start.",
                                   formatShape(fftSize), formatShape(sizeNeeded)),
            .fix = fmt::format(
                "Pad the signal and the kernel with zeros to at least {} before transforming them.",
                formatShape(sizeNeeded))};
}

void tryWrapAround(Inquiry& inquiry) {
    const Samples& got = inquiry.got();
    const Samples& expected = inquiry.expected();
    Index3 period = got.size();
    for (int axis = 0; axis < 3; ++axis) {
        if (got.size()[axis] > expected.size()[axis]) {
            return;
        }
        if (got.size()[axis] == expected.size()[axis]) {
            period[axis] = periodOf(got, axis);
        }
    }
    const auto cropped = [&](Index i) { return expected.at(got.size().positionOf(i)); };
    if (period == expected.size() || period.volume() < 2 || inquiry.fit(cropped)) {
        return;
    }
    // The scale of an unnormalised transform is its own size, which the expected array does not show.
    const Shape fftSize = lastAxes(period, expected.rank());
    inquiry.allowScaleOf(fftSize);
    const Samples folded(tabulate(got.array().shape(), expected.array().domain(), [&](Index i) {
        return foldedAt(expected, got.size().positionOf(i), period);
    }));
    acceptUpToShift(inquiry, folded, {wrapFinding(fftSize, lastAxes(expected.size(), expected.rank()))});
}

} // namespace faltung::layout::diagnosis
