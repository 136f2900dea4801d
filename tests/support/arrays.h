#pragma once

#include "core/array/field.h"

#include <random>

namespace faltung::test {

/// Uniform white noise in [-1, 1).
Field noise(const Extent& extent, Precision precision, std::mt19937& random);

/// Uniform in [low, high].
Index between(Index low, Index high, std::mt19937& random);

/// ‖a − b‖₂ over the places where b is a number. Infinite if the two differ in size or in their NaNs.
double distance(const Array& a, const Array& b);

/// The L1 and L2 norms of the finite values.
double norm1(const Array& array);
double norm2(const Array& array);

} // namespace faltung::test
