#pragma once

#include "core/layout/diagnose/samples.h"
#include "core/layout/finding.h"

namespace faltung::layout::diagnosis {

/// A factor that a transform of this array can leave behind.
struct KnownScale {
    double factor = 1;
    /// Completes "The values are the right ones times ...".
    std::string description;
    std::string fix;
};

/// What a round trip through a transform of this size multiplies by.
KnownScale unnormalised(const Shape& size);

/// The factors that follow from the array's own shape.
std::vector<KnownScale> knownScales(const Samples& expected);

/// The measured factor as the size of a transform that the array was padded to, if it can be one.
std::optional<KnownScale> paddedScale(double factor, const Samples& expected);

Finding scaleFinding(const KnownScale& scale);

} // namespace faltung::layout::diagnosis
