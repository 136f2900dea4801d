#pragma once

#include <cstdint>

/// Marks the small rules that both engines compile: once for the host and once for the device.
#ifdef __CUDACC__
#define FALTUNG_HD __host__ __device__ __forceinline__
#else
#define FALTUNG_HD inline
#endif

namespace faltung {

using Index = std::int64_t;

/// A size or position on the three space axes, slowest first. Data of lower rank uses the last ones.
struct Index3 {
    Index at[3] = {0, 0, 0};

    FALTUNG_HD Index& operator[](int axis) { return at[axis]; }
    FALTUNG_HD Index operator[](int axis) const { return at[axis]; }
    FALTUNG_HD Index volume() const { return at[0] * at[1] * at[2]; }
    /// The row-major offset of `position` in an array of this size.
    FALTUNG_HD Index offsetOf(const Index3& position) const {
        return (position[0] * at[1] + position[1]) * at[2] + position[2];
    }
    FALTUNG_HD Index3 positionOf(Index offset) const {
        return {{offset / at[2] / at[1], offset / at[2] % at[1], offset % at[2]}};
    }
    FALTUNG_HD Index3 operator+(const Index3& other) const {
        return {{at[0] + other[0], at[1] + other[1], at[2] + other[2]}};
    }
    bool operator==(const Index3&) const = default;
};

/// A box of samples.
struct Region {
    Index3 first;
    Index3 size;

    bool isEmpty() const { return size[0] <= 0 || size[1] <= 0 || size[2] <= 0; }
    bool operator==(const Region&) const = default;
};

template <class T>
FALTUNG_HD T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
FALTUNG_HD T greater(T a, T b) {
    return b > a ? b : a;
}

/// `value` modulo `period`, never negative. Divides only where the value is out of range.
FALTUNG_HD Index modulo(Index value, Index period) {
    if (value >= 0 && value < period) {
        return value;
    }
    const Index rest = value % period;
    return rest < 0 ? rest + period : rest;
}

FALTUNG_HD Index divideUp(Index value, Index divisor) {
    return (value + divisor - 1) / divisor;
}

/// The smallest box that holds both. An empty box holds nothing.
inline Region united(const Region& a, const Region& b) {
    if (a.isEmpty() || b.isEmpty()) {
        return a.isEmpty() ? b : a;
    }
    Region both;
    for (int axis = 0; axis < 3; ++axis) {
        both.first[axis] = lesser(a.first[axis], b.first[axis]);
        both.size[axis] =
            greater(a.first[axis] + a.size[axis], b.first[axis] + b.size[axis]) - both.first[axis];
    }
    return both;
}

/// The part of `region` that lies inside an array of `size`.
inline Region clipped(const Region& region, const Index3& size) {
    Region inside;
    for (int axis = 0; axis < 3; ++axis) {
        inside.first[axis] = greater<Index>(region.first[axis], 0);
        inside.size[axis] = greater<Index>(
            lesser(region.first[axis] + region.size[axis], size[axis]) - inside.first[axis], 0);
    }
    return inside;
}

} // namespace faltung
