#pragma once

#include "core/array/array.h"

#include <string>
#include <vector>

namespace faltung {

/// The distance between samples on one axis. With no unit, the axis counts samples.
struct AxisScale {
    double step = 1;
    std::string unit;

    bool operator==(const AxisScale&) const = default;
};

/// An array as a file or a generator gives it, with what is known about it.
struct Dataset {
    /// Float64 where float32 would lose values: for float64 data, text, and integers above 2²⁴.
    Array values;
    /// One letter per axis: z, y and x for space, t for frames, c for channels. Empty for a bare array.
    std::string axes;
    /// One per axis, or none.
    std::vector<AxisScale> scales;
    /// A file name or a generator, for messages and titles.
    std::string name;
    bool isAudio = false;
    /// The last channel is opacity.
    bool hasAlpha = false;
    /// The largest value of the integer type that held the samples, such as 255; otherwise 0.
    double fullScale = 0;
};

} // namespace faltung
