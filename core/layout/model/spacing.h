#pragma once

#include "core/layout/model/memory/lattice.h"

namespace faltung::layout {

/// Where a program's own loops put an array of `counts`, batch first. What `spacing` leaves open is taken
/// from `planned` where that has the same shape. Throws InputError where no machine could hold the result.
Lattice resolve(const Spacing& spacing, const Shape& counts, const Lattice& planned);

/// Makes the entries of `spacing` that are known describe `lattice`. The others follow the plan anyway.
void conform(Spacing& spacing, const Lattice& lattice);

/// The innermost axis on which two lattices of one signal shape step differently.
std::optional<std::size_t> firstDisagreement(const Lattice& a, const Lattice& b);

} // namespace faltung::layout
