#pragma once

#include "core/engine/geometry.h"

namespace faltung::bench {

/// A convolution in mode `same` with a kernel of one channel. cases.py has the same fields.
struct Case {
    Index rank;
    Index channels;
    Index isDouble;
    Index reflects;
    Index3 signal;
    Index3 kernel;

    Precision precision() const { return isDouble != 0 ? Precision::Float64 : Precision::Float32; }

    Geometry geometry() const {
        const int axes = static_cast<int>(rank);
        return makeGeometry({axes, signal, channels}, {axes, kernel},
                            {.boundary = reflects != 0 ? Boundary::Reflect : Boundary::Zero});
    }

    /// The caller's memory, which must outlive the field.
    Field borrow(void* values, const Extent& extent) const {
        return {Array(extent.shape(), precision(), Domain::Real, std::shared_ptr<void>(values, [](void*) {})),
                extent};
    }
};

} // namespace faltung::bench
