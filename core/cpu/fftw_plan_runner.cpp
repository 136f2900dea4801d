#include "core/cpu/fftw_plan_runner.h"

#include "core/cpu/transforms/fftw.h"
#include "core/engine/plans/dense_execution.h"

#include <fftw3.h>

namespace faltung {
namespace {

fftw_plan planDense(const FftPlan& plan, Direction direction, void* input, void* output) {
    const Lattice from = latticeOf(plan, Side::Input, false);
    const Lattice to = latticeOf(plan, Side::Output, false);
    const fftw_iodim64 batch{plan.batch, from.steps[0], to.steps[0]};
    std::array<fftw_iodim64, 3> axes{};
    for (int axis = 0; axis < plan.rank(); ++axis) {
        axes[axis] = {plan.n[axis], from.steps[axis + 1], to.steps[axis + 1]};
    }
    auto* complexInput = static_cast<fftw_complex*>(input);
    auto* complexOutput = static_cast<fftw_complex*>(output);
    const auto lock = lockFftwPlanner();
    if (plan.isFromReal()) {
        return fftw_plan_guru64_dft_r2c(plan.rank(), axes.data(), 1, &batch, static_cast<double*>(input),
                                        complexOutput, FFTW_ESTIMATE);
    }
    if (plan.isToReal()) {
        return fftw_plan_guru64_dft_c2r(plan.rank(), axes.data(), 1, &batch, complexInput,
                                        static_cast<double*>(output), FFTW_ESTIMATE);
    }
    return fftw_plan_guru64_dft(plan.rank(), axes.data(), 1, &batch, complexInput, complexOutput,
                                direction == Direction::Forward ? FFTW_FORWARD : FFTW_BACKWARD,
                                FFTW_ESTIMATE);
}

void destroyPlan(fftw_plan plan) {
    const auto lock = lockFftwPlanner();
    fftw_destroy_plan(plan);
}

class FftwPlanRunner final : public PlanRunner {
public:
    std::string library() const override { return "FFTW, under cuFFT's rules"; }

    void execute(const FftPlan& plan, Direction direction, PlanOperand input, PlanOperand output) override {
        executeDensely(plan, input, output, [&](const FftPlan& dense, Array& from, Array& to) {
            const std::unique_ptr<fftw_plan_s, void (*)(fftw_plan)> handle(
                planDense(dense, direction, from.mutableData(), to.mutableData()), destroyPlan);
            if (!handle) {
                throw Error("FFTW cannot plan a transform of " + formatShape(dense.n));
            }
            fftw_execute(handle.get());
        });
    }
};

} // namespace

std::unique_ptr<PlanRunner> makeFftwPlanRunner() {
    return std::make_unique<FftwPlanRunner>();
}

} // namespace faltung
