#pragma once

#include "core/array/array.h"

namespace faltung {

/// What the axes of an array mean to the engines. In memory the order is frames, space, channels.
struct Extent {
    /// How many space axes there are, 1 to 3. The unused leading ones have size 1.
    int rank = 1;
    Index3 size{{1, 1, 1}};
    Index channels = 1;
    Index frames = 1;

    /// From the sizes of the space axes alone.
    static Extent of(const Shape& space, Index channels = 1, Index frames = 1);

    Index valuesPerFrame() const { return size.volume() * channels; }
    Shape spaceShape() const { return {size.at + 3 - rank, size.at + 3}; }
    /// Frames, space and channels, with no axis for a single frame or a single channel.
    Shape shape() const;
    Extent resized(const Index3& newSize) const { return {rank, newSize, channels, frames}; }
    bool operator==(const Extent&) const = default;
};

/// Values together with the meaning of their axes.
struct Field {
    Array values;
    Extent extent;

    /// Takes every axis as space.
    static Field of(const Array& values) { return {values, Extent::of(values.shape())}; }
    static Field zeros(const Extent& extent, Precision precision);

    /// Shares this field's memory.
    Field frame(Index index) const;
    Field converted(Precision precision) const { return {values.converted(precision), extent}; }
    double at(const Index3& position, Index channel = 0) const {
        return values.at(extent.size.offsetOf(position) * extent.channels + channel);
    }

    /// Copies a box out of one frame, with all its channels.
    Field cut(const Region& region, Index frameIndex = 0) const;
    /// Overwrites a box of one frame. The patch has this field's precision and channels.
    void paste(const Field& patch, const Index3& first, Index frameIndex = 0);
};

} // namespace faltung
