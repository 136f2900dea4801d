#include "ui/lab/diagnose/array_plane.h"

#include "core/layout/model/memory/lattice.h"

namespace faltung {

ArrayView::Plane planeOf(const Array& values, const Lattice& lattice) {
    if (values.size() == 0) {
        return {};
    }
    const Index count = layout::volumeOf(lattice.counts);
    ArrayView::Plane plane{count / lattice.counts.back(), lattice.counts.back(), values.isComplex()};
    plane.at = [values, lattice](Index position) -> std::optional<std::complex<double>> {
        Index offset = 0;
        for (std::size_t axis = lattice.counts.size(); axis-- > 0; position /= lattice.counts[axis]) {
            offset += position % lattice.counts[axis] * lattice.steps[axis];
        }
        if (offset >= values.size()) {
            return std::nullopt;
        }
        return values.isComplex() ? std::complex(values.at(2 * offset), values.at(2 * offset + 1))
                                  : values.at(offset);
    };
    // A sample is enough for the range of the colours. The odd step keeps it from following one column.
    constexpr Index mostSamples = 1 << 16;
    plane.peak = std::numeric_limits<double>::min();
    for (Index position = 0; position < count; position += (count / mostSamples) | 1) {
        if (const double magnitude = std::abs(plane.at(position).value_or(0)); std::isfinite(magnitude)) {
            plane.peak = std::max(plane.peak, magnitude);
        }
    }
    plane.noise = 1e-6 * plane.peak;
    return plane;
}

ArrayView::Plane planeOf(const Array& values) {
    return planeOf(values, layout::denseLattice(values.shape()));
}

} // namespace faltung
