#pragma once

#include "core/engine/engine.h"
#include "gpu/engine/fast/card_plan.h"

namespace faltung::test {

/// Runs the card's kernels on the host, one thread after another.
std::unique_ptr<Convolver> makeEmulatedConvolver(const Geometry& geometry, const Field& kernel,
                                                 const card::Plan& plan);

} // namespace faltung::test
