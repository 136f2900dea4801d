#pragma once

#include "core/engine/blocks/butterfly.h"

#include <span>

namespace faltung::fft {

/// How many remainders enter a stage.
Index remaindersAt(std::span<const int> radices, int stage);

/// Writes the roots of the remainders that enter a stage, in the order in which those lie in memory.
template <class T>
void fillRoots(std::span<const int> radices, int stage, Root<T>* roots);

} // namespace faltung::fft
