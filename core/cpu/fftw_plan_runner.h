#pragma once

#include "core/engine/plans/plan_runner.h"

namespace faltung {

/// Addresses memory and refuses plans as cuFFT does, which is not as FFTW does. FFTW only does the sums.
std::unique_ptr<PlanRunner> makeFftwPlanRunner();

} // namespace faltung
