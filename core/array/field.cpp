#include "core/array/field.h"

#include <cstring>
#include <fmt/format.h>

namespace faltung {

namespace {

/// Calls `copy(offset in the whole, offset in the patch, length)`, in bytes, for each row of the box.
template <class Copy>
void forEachRow(const Field& whole, const Region& region, Index frame, Copy copy) {
    if (clipped(region, whole.extent.size) != region || frame < 0 || frame >= whole.extent.frames) {
        throw Error("a patch lies outside its array");
    }
    const Index sampleBytes = whole.values.bytes() / whole.values.size() * whole.extent.channels;
    for (Index z = 0; z < region.size[0]; ++z) {
        for (Index y = 0; y < region.size[1]; ++y) {
            const Index3 start{{region.first[0] + z, region.first[1] + y, region.first[2]}};
            copy((frame * whole.extent.size.volume() + whole.extent.size.offsetOf(start)) * sampleBytes,
                 region.size.offsetOf({{z, y, 0}}) * sampleBytes, region.size[2] * sampleBytes);
        }
    }
}

} // namespace

Extent Extent::of(const Shape& space, Index channels, Index frames) {
    if (space.empty() || space.size() > 3) {
        throw InputError(fmt::format("an array needs 1 to 3 space axes, and this has {}", space.size()));
    }
    if (elementCount(space) == 0) {
        throw InputError(fmt::format("an array of shape {} is empty", formatShape(space)));
    }
    Extent extent{.rank = static_cast<int>(space.size()), .channels = channels, .frames = frames};
    std::ranges::copy(space, extent.size.at + 3 - extent.rank);
    return extent;
}

Shape Extent::shape() const {
    Shape all = spaceShape();
    if (frames > 1) {
        all.insert(all.begin(), frames);
    }
    if (channels > 1) {
        all.push_back(channels);
    }
    return all;
}

Field Field::zeros(const Extent& extent, Precision precision) {
    return {Array::zeros(extent.shape(), precision), extent};
}

Field Field::frame(Index index) const {
    Extent one = extent;
    one.frames = 1;
    return {values.part(index * one.valuesPerFrame(), one.shape()), one};
}

Field Field::cut(const Region& region, Index frameIndex) const {
    const Extent box{extent.rank, region.size, extent.channels};
    Field patch{Array::uninitialized(box.shape(), values.precision(), values.domain()), box};
    const auto* from = static_cast<const char*>(values.data());
    auto* to = static_cast<char*>(patch.values.mutableData());
    forEachRow(*this, region, frameIndex,
               [&](Index whole, Index part, Index bytes) { std::memcpy(to + part, from + whole, bytes); });
    return patch;
}

void Field::paste(const Field& patch, const Index3& first, Index frameIndex) {
    if (patch.values.precision() != values.precision() || patch.extent.channels != extent.channels) {
        throw Error("a patch does not match its array");
    }
    const auto* from = static_cast<const char*>(patch.values.data());
    auto* to = static_cast<char*>(values.mutableData());
    forEachRow(*this, {first, patch.extent.size}, frameIndex,
               [&](Index whole, Index part, Index bytes) { std::memcpy(to + whole, from + part, bytes); });
}

} // namespace faltung
