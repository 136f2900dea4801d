#pragma once

#include "core/engine/plan_runner.h"

namespace faltung {

std::unique_ptr<PlanRunner> makeCufftPlanRunner();

} // namespace faltung
