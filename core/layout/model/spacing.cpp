#include "core/layout/model/spacing.h"

#include "core/layout/fields.h"

namespace faltung::layout {
namespace {

/// The entry of a spacing for each axis of a lattice, batch first.
template <class AnySpacing>
auto entriesOf(AnySpacing& spacing, std::size_t axes) {
    std::vector entries{&spacing.dist, &spacing.planePitch, &spacing.pitch, &spacing.stride};
    entries.erase(entries.begin() + 1, entries.end() - static_cast<std::ptrdiff_t>(axes - 1));
    return entries;
}

Index boundedProduct(Index step, Index count) {
    if (step > largestSize / 16 / count) {
        throw InputError("pitch, dist, stride or planePitch is too large: no machine holds 2^54 elements");
    }
    return step * count;
}

} // namespace

Lattice resolve(const Spacing& spacing, const Shape& counts, const Lattice& planned) {
    Lattice lattice{counts, Shape(counts.size())};
    const bool isAsPlanned = signalShape(lattice) == signalShape(planned);
    const auto entries = entriesOf(spacing, counts.size());
    const std::size_t last = counts.size() - 1;

    Index stride = isAsPlanned ? planned.steps[last] : 1;
    if (spacing.dist == 1 && planned.steps[0] != 1 && counts[0] > stride) {
        // Signals one element apart can only be interleaved.
        stride = counts[0];
    }
    lattice.steps[last] = spacing.stride.value_or(stride);

    for (std::size_t axis = last; axis-- > 0;) {
        const Index inner = lattice.steps[axis + 1];
        Index step = boundedProduct(inner, counts[axis + 1]);
        if (isAsPlanned && inner == planned.steps[axis + 1]) {
            step = planned.steps[axis];
        } else if (isAsPlanned && axis > 0) {
            step = boundedProduct(inner, planned.steps[axis] / planned.steps[axis + 1]);
        }
        lattice.steps[axis] = entries[axis]->value_or(step);
    }
    boundedProduct(lattice.steps[0], counts[0]);
    return lattice;
}

void conform(Spacing& spacing, const Lattice& lattice) {
    const auto entries = entriesOf(spacing, lattice.steps.size());
    for (std::size_t axis = 0; axis < entries.size(); ++axis) {
        if (entries[axis]->has_value() && lattice.steps[axis] > 0) {
            *entries[axis] = lattice.steps[axis];
        }
    }
}

std::optional<std::size_t> firstDisagreement(const Lattice& a, const Lattice& b) {
    for (std::size_t axis = a.counts.size(); axis-- > 0;) {
        if (std::min(a.counts[axis], b.counts[axis]) > 1 && a.steps[axis] != b.steps[axis]) {
            return axis;
        }
    }
    return std::nullopt;
}

} // namespace faltung::layout
