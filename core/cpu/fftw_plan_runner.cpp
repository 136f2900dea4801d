#include "core/cpu/fftw_plan_runner.h"

namespace faltung {

std::unique_ptr<PlanRunner> makeFftwPlanRunner() {
    throw Error("this build cannot replay plans");
}

} // namespace faltung
