#pragma once

#include "core/layout/setup.h"

namespace faltung::layout {

/// A complete CUDA program that does what the set-up says, mistakes included, on the replay's signal. It
/// prints the start of each result, or all of it when given an argument. Throws InputError as `validate`
/// does.
std::string generateProgram(const Setup& setup);

} // namespace faltung::layout
