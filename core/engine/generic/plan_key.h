#pragma once

#include "core/array/array.h"

namespace faltung {

/// What tells one dense, out-of-place, real transform from another.
struct PlanKey {
    Index3 size;
    Index planes = 1;
    Precision precision = Precision::Float32;
    bool isForward = true;

    /// The sizes without leading ones, which change nothing and which the libraries would loop over.
    Shape lengths() const {
        Shape kept;
        for (int axis = 0; axis < 3; ++axis) {
            if (size[axis] > 1 || axis == 2) {
                kept.push_back(size[axis]);
            }
        }
        return kept;
    }
    bool operator==(const PlanKey&) const = default;
};

} // namespace faltung
