#pragma once

#include "core/engine/engine.h"
#include "core/layout/finding.h"

/// Works out, from the values alone, which mistake turned the right array into a wrong one. A mistake is
/// named only if making it on purpose reproduces the wrong array. The engine serves for the transforms.
namespace faltung::layout {

struct Diagnosis {
    /// None for equal arrays, and the error `unexplained` where nothing fits. A note is another mistake
    /// that fits just as well.
    std::vector<Finding> findings;
    /// What was compared, and how closely.
    std::string summary;
    /// The two arrays as they were compared: a flat dump has taken the other's shape.
    Array got;
    Array expected;
};

/// Values count as equal within this fraction of the array's typical variation, which is well above the
/// rounding of a float32 transform and of numbers printed with six digits.
constexpr double defaultTolerance = 1e-4;

Diagnosis diagnose(const Array& got, const Array& expected, Engine& engine,
                   double tolerance = defaultTolerance);

/// `got` should be the convolution that `meant` describes. Without that, its shape tells the mode, and
/// for a kernel as large as the signal the circular convolution is right too.
Diagnosis diagnoseConvolution(const Array& got, const Field& signal, const Field& kernel,
                              const std::optional<Options>& meant, Engine& engine,
                              double tolerance = defaultTolerance);

/// `got` should be the signal's unnormalised spectrum, in full or the half that R2C stores.
Diagnosis diagnoseSpectrum(const Array& got, const Field& signal, Engine& engine,
                           double tolerance = defaultTolerance);

} // namespace faltung::layout
