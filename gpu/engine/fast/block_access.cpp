#include "gpu/engine/fast/block_access.h"

namespace faltung::card {

namespace {

/// The line through the border's samples at `index` and one step further out.
Ramp rampFrom(Index index, Index outwards, Index length, Boundary boundary) {
    const Index nearest = borderIndex(index, length, boundary);
    const Index slope = (borderIndex(index + outwards, length, boundary) - nearest) * outwards;
    return {static_cast<int>(nearest - slope * index), static_cast<int>(slope)};
}

int strideOf(const Extent& extent, int axis) {
    Index3 unit;
    unit[axis] = 1;
    return static_cast<int>(extent.size.offsetOf(unit) * extent.channels);
}

Axis axisOf(const Blocking& blocking, int axis) {
    const Index length = blocking.input.size[axis];
    return {.size = Divisor(blocking.size[axis]),
            .count = Divisor(blocking.count[axis]),
            .step = static_cast<int>(blocking.step[axis]),
            .before = static_cast<int>(blocking.before[axis]),
            .end = static_cast<int>(blocking.end[axis]),
            .inputLength = static_cast<int>(length),
            .inputStride = strideOf(blocking.input, axis),
            .outputLength = static_cast<int>(blocking.output.size[axis]),
            .outputStride = strideOf(blocking.output, axis),
            .below = rampFrom(-1, -1, length, blocking.boundary),
            .above = rampFrom(length, 1, length, blocking.boundary)};
}

} // namespace

BlockLayout::BlockLayout(const Blocking& blocking, Index spacing)
    : z(axisOf(blocking, 3 - blocking.input.rank)),
      y(blocking.input.rank == 3 ? axisOf(blocking, 1) : Axis{}),
      x(blocking.input.rank > 1 ? axisOf(blocking, 2) : Axis{}), stride(placeOf(static_cast<int>(spacing))),
      channels(blocking.output.channels), inputChannelStride(blocking.input.channels > 1 ? 1 : 0),
      inputFrameStride(static_cast<int>(blocking.input.valuesPerFrame())),
      outputFrameStride(static_cast<int>(blocking.output.valuesPerFrame())),
      hasBorder(blocking.boundary != Boundary::Zero), hasY(blocking.input.rank == 3) {}

bool BlockLayout::canHold(const Blocking& blocking) {
    for (int axis = 0; axis < 3; ++axis) {
        const Index length = blocking.input.size[axis];
        const Index overhang = greater(blocking.before[axis], blocking.end[axis] - length);
        const bool isStraightLine =
            blocking.boundary == Boundary::Zero || blocking.boundary == Boundary::Nearest;
        if (!isStraightLine && overhang >= length) {
            return false;
        }
    }
    // A ramp's base is up to twice a length.
    return greater(blocking.input.valuesPerFrame(), blocking.output.valuesPerFrame()) < Index{1} << 30;
}

} // namespace faltung::card
