#pragma once

#include "core/cpu/fast/cpu_plan.h"
#include "core/engine/engine.h"

namespace faltung::cpu {

/// Overlap-save in the caches.
std::unique_ptr<Convolver> makeBlockConvolver(const Geometry& geometry, const Field& kernel,
                                              const Plan& plan);

} // namespace faltung::cpu
