#pragma once

#include "core/cpu/cpu_engine.h"
#include "core/engine/plans/plan_runner.h"
#include "core/engine/presenter.h"
#include "core/engine/workbench.h"

namespace faltung::test {

/// Calls itself a card that has no interop, and lets the CPU do the work. Tests derive one that fails.
class StandInCard : public Engine {
public:
    EngineInfo info() const override {
        return {.backend = Backend::Cuda, .library = "cuFFT", .device = "a small card"};
    }
    std::unique_ptr<Presenter> makePresenter() override { throw DeviceError("OpenGL runs on another card"); }

    std::unique_ptr<Workbench> makeWorkbench(Precision precision) override {
        return cpu().makeWorkbench(precision);
    }
    std::unique_ptr<Convolver> makeConvolver(const Geometry& geometry, const Field& kernel) override {
        return cpu().makeConvolver(geometry, kernel);
    }
    std::unique_ptr<Deconvolver> makeDeconvolver(Method method, const Blur& blur) override {
        return cpu().makeDeconvolver(method, blur);
    }
    std::unique_ptr<PlanRunner> makePlanRunner() override { return cpu().makePlanRunner(); }
    Field halfSpectrum(const Field& signal) override { return cpu().halfSpectrum(signal); }
    Field fromHalfSpectrum(const Field& half, const Index3& size) override {
        return cpu().fromHalfSpectrum(half, size);
    }

protected:
    /// Every call that would reach the card passes here.
    virtual Engine& cpu() { return *m_cpu; }

private:
    std::shared_ptr<Engine> m_cpu = makeCpuEngine();
};

} // namespace faltung::test
