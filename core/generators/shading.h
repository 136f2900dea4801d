#pragma once

// What generators draw with.

#include "core/base/parallel.h"
#include "core/generators/generator.h"

#include <cmath>
#include <numbers>

namespace faltung {

/// A position in samples. The axes that a lower rank lacks are 0.
struct Point {
    double z;
    double y;
    double x;

    double radius() const { return std::sqrt(z * z + y * y + x * x); }
    /// The distance along a direction in the picture's plane, anticlockwise from x. In 1D it is x.
    double along(double degrees, int rank) const {
        const double angle = rank == 1 ? 0 : degrees * std::numbers::pi / 180;
        return x * std::cos(angle) - y * std::sin(angle);
    }
};

/// Calls `shade(point, values)` for each sample, to write its channels. `centre` is the point 0.
template <class T, class Shade>
Field shadeField(const Extent& extent, const Point& centre, Shade shade) {
    Field field{Array::uninitialized(extent.shape(), precisionOf<T>), extent};
    T* values = field.values.mutableValues<T>().data();
    parallelFor(extent.size.volume(), 1 << 14, [&](Index begin, Index end) {
        Index3 at = extent.size.positionOf(begin);
        for (Index i = begin; i < end; ++i) {
            shade(Point{double(at[0]) - centre.z, double(at[1]) - centre.y, double(at[2]) - centre.x},
                  values + i * extent.channels);
            at = ++at[2] < extent.size[2] ? at : extent.size.positionOf(i + 1);
        }
    });
    return field;
}

template <class Value>
Field signalOf(const GeneratorSpec& spec, Value value) {
    return shadeField<float>(Extent::of(spec.shape), {0, 0, 0}, [&](const Point& point, float* out) {
        *out = static_cast<float>(value(point));
    });
}

/// A kernel of `side` samples on each of its last `spread` axes, and one on the others. Throws InputError
/// above 2²⁸ samples.
Extent kernelExtent(int rank, int spread, double side);

/// Samples `value` around the kernel's middle.
template <class Value>
Field kernelOf(const Extent& extent, Value value) {
    const auto middle = [&](int axis) { return static_cast<double>(extent.size[axis] - 1) / 2; };
    return shadeField<double>(extent, {middle(0), middle(1), middle(2)},
                              [&](const Point& point, double* out) { *out = value(point); });
}

/// Scales a float64 kernel to sum to 1, so that it keeps the signal's level.
Field withUnitSum(Field kernel);

/// Four standard deviations each way, as scipy.ndimage takes.
inline double gaussianSide(double sigma) {
    return 2 * std::floor(4 * sigma + 0.5) + 1;
}

inline double bell(double distance, double sigma) {
    return std::exp(-0.5 * distance * distance / (sigma * sigma));
}

/// How much of a sample a shape covers, from the distance to its outline: positive inside.
inline double coverage(double distance) {
    return std::clamp(distance + 0.5, 0.0, 1.0);
}

/// A repeatable number in [0, 1) for each pair, the same on every machine and for any number of threads.
double hashToUnit(Index index, Index seed);

} // namespace faltung
