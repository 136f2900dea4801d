#pragma once

#include "core/layout/diagnose/inquiry.h"

namespace faltung::layout::diagnosis {

/// A plan that does not describe the dense array that the program wrote.
struct WrongPlan {
    Finding finding;
    /// What cuFFT takes the buffer for.
    Extent taken;
    /// How far apart it takes the rows to lie.
    Index pitch = 0;

    /// The values that cuFFT reads from a dense array. Past the array's end it finds zeros.
    Field asTaken(const Array& written) const;
    /// Which value of cuFFT's real result lies at an offset of the buffer, unless padding does.
    std::optional<Index> resultAt(Index offset) const;
};

/// The wrong plans that people make for an array of this shape.
std::vector<WrongPlan> wrongPlans(const Shape& shape);

} // namespace faltung::layout::diagnosis
