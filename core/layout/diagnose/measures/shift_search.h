#pragma once

#include "core/layout/diagnose/inquiry.h"

namespace faltung::layout::diagnosis {

/// The wrong array at position i holds the reference at i - offset.
struct Shift {
    Index3 offset;
    /// What leaves at one edge comes back at the other.
    bool isCircular = false;
    Fit fit;

    bool isZero() const { return offset == Index3{}; }
};

/// The shift that turns `reference` into the wrong array, if there is one. It may be zero.
std::optional<Shift> findShift(const Inquiry& inquiry, const Samples& reference);

Finding shiftFinding(const Inquiry& inquiry, const Shift& shift);

/// Accepts `mistakes` if the wrong array is `reference`, and adds a shift to them if it is also moved.
void acceptUpToShift(Inquiry& inquiry, const Samples& reference, std::vector<Finding> mistakes);

} // namespace faltung::layout::diagnosis
