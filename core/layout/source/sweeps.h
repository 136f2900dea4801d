#pragma once

#include "core/layout/source/program.h"

/// What a program's loops and copies give away about the layout that it means. Each function answers only
/// where the loops leave no doubt, since a wrong guess would become a false finding.
namespace faltung::layout::source {

/// A sweep's axes in elements. The last axis of a copy counts bytes. Empty if they do not divide.
Lattice latticeOf(const std::vector<Axis>& axes, Index elementBytes);

/// The bytes that the axes cover, if they leave no gap between elements of `elementBytes`.
std::optional<Index> contiguousBytes(const std::vector<Axis>& axes, Index elementBytes);

/// The spacing of an array of `counts`, batch first, whose elements `seen` visits.
Spacing spacingOf(const Lattice& seen, const Shape& counts, const Lattice& planned);

/// The counts, batch first, of an array that `seen` visits: the planned ones, in their order or another.
std::optional<Shape> countsOf(const Lattice& seen, const Lattice& planned);

} // namespace faltung::layout::source
