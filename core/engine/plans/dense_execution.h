#pragma once

#include "core/engine/plans/plan_runner.h"

#include <complex>
#include <functional>

namespace faltung {

/// The element at an address of any alignment.
std::complex<double> loadElement(const std::byte* address, ElementType element);
/// A real element takes the real part.
void storeElement(std::byte* address, ElementType element, std::complex<double> value);

/// Calls `visit(position, offset)` for each element, where `position` counts them in row-major order.
void forEachElement(const Lattice& lattice, const std::function<void(Index, Index)>& visit);

/// The elements of a lattice as a dense float64 array of its counts.
Array gather(const std::byte* start, ElementType element, const Lattice& lattice);
/// The reverse. Where two elements share an address, the later one stays.
void scatter(const Array& values, std::byte* start, ElementType element, const Lattice& lattice);

/// Runs a double-precision plan with NULL embeds, out of place. It may destroy its input.
using DenseTransform = std::function<void(const FftPlan& plan, Array& input, Array& output)>;

/// Follows cuFFT's rules for addresses and refusals, and leaves only the arithmetic to `transform`.
void executeDensely(const FftPlan& plan, PlanOperand input, PlanOperand output,
                    const DenseTransform& transform);

} // namespace faltung
