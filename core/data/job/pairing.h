#pragma once

#include "core/data/dataset.h"
#include "core/engine/geometry.h"

// From two datasets to the two fields of a convolution, and back:
//
//     axes = resolveAxes(signal, &kernel, "");
//     x = signalField(signal, axes);
//     h = kernelField(kernel, signal, axes);      or a generator of rank x.extent.rank
//     y = ... makeGeometry(x.extent, h.extent, options) ...
//     resultDataset(y, geometry, signal, axes, h);

namespace faltung {

/// The shapes do not tell what the axes mean.
class AmbiguousAxes : public InputError {
public:
    AmbiguousAxes(const std::string& message, std::vector<std::string> choices)
        : InputError(message), m_choices(std::move(choices)) {}

    /// Values for `requested`, the likeliest first.
    const std::vector<std::string>& choices() const { return m_choices; }

private:
    std::vector<std::string> m_choices;
};

/// One letter for each axis of the signal; t may occur several times. `kernel` is null for a generator,
/// and `requested` is empty unless the user has said. Looks at no values.
std::string resolveAxes(const Dataset& signal, const Dataset* kernel, std::string_view requested = {});

/// Shares the signal's memory, unless axes have to move or colours be multiplied by their opacity.
/// Refuses a complex signal.
Field signalField(const Dataset& signal, std::string_view axes);

/// The kernel at the rank that `axes` gives the signal, and at the signal's sample rate if both are
/// sound. Looks at none of the signal's values.
Field kernelField(const Dataset& kernel, const Dataset& signal, std::string_view axes);

/// The scales of the field's space axes, slowest first.
std::vector<AxisScale> spaceScales(const Dataset& signal, std::string_view axes);

Mode defaultMode(const Dataset& signal);

/// The result with the signal's axes and metadata, moved with the crop, and channels last.
Dataset resultDataset(Field result, const Geometry& geometry, const Dataset& signal, std::string_view axes,
                      const Field& kernel);

/// Any other field that has the signal's frames, such as its spectrum, with no metadata but its axes.
Dataset arrangedLike(const Field& field, const Dataset& signal, std::string_view axes);

} // namespace faltung
