#include "gpu/layout/cufft_plan_runner.h"

namespace faltung {

std::unique_ptr<PlanRunner> makeCufftPlanRunner() {
    throw Error("this build cannot replay plans");
}

} // namespace faltung
