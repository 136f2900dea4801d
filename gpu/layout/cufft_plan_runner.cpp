#include "gpu/layout/cufft_plan_runner.h"

#include "core/base/recent_cache.h"
#include "gpu/runtime/handles.h"

#include <cufftXt.h>
#include <fmt/format.h>

namespace faltung {
namespace {

/// A refusal is a result to show. Any other failure is the machine's.
void checkAccepted(cufftResult status, const char* action) {
    if (status == CUFFT_INVALID_VALUE || status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) {
        throw PlanRefused(nameOf(status));
    }
    check(status, action);
}

std::shared_ptr<CufftPlan> makePlan(const FftPlan& plan) {
    constexpr std::array types{CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z};
    const auto widened = [](const Shape& shape) {
        return std::vector<long long>(shape.begin(), shape.end());
    };
    std::vector<long long> n = widened(plan.n);
    std::vector<long long> inembed = widened(plan.input.embed.value_or(Shape{}));
    std::vector<long long> onembed = widened(plan.output.embed.value_or(Shape{}));
    auto handle = std::make_shared<CufftPlan>();
    std::size_t workBytes = 0;
    checkAccepted(cufftMakePlanMany64(handle->get(), plan.rank(), n.data(),
                                      plan.input.embed ? inembed.data() : nullptr, plan.input.stride,
                                      plan.input.dist, plan.output.embed ? onembed.data() : nullptr,
                                      plan.output.stride, plan.output.dist,
                                      types.at(static_cast<std::size_t>(plan.type)), plan.batch, &workBytes),
                  "make the plan");
    return handle;
}

class CufftPlanRunner final : public PlanRunner {
public:
    std::string library() const override {
        int major = 0;
        int minor = 0;
        check(cufftGetProperty(MAJOR_VERSION, &major), "tell cuFFT's version");
        check(cufftGetProperty(MINOR_VERSION, &minor), "tell cuFFT's version");
        return fmt::format("cuFFT {}.{}", major, minor);
    }

    void execute(const FftPlan& plan, Direction direction, PlanOperand input, PlanOperand output) override {
        const cufftHandle handle = m_plans.get(plan, [&] { return makePlan(plan); })->get();
        check(cufftSetStream(handle, m_stream.get()), "set the plan's stream");

        const DeviceMemory source = upload(input.memory);
        const DeviceMemory target =
            output.memory.data() == input.memory.data() ? nullptr : upload(output.memory);
        const bool isForward = plan.isReal() ? plan.isFromReal() : direction == Direction::Forward;
        checkAccepted(
            cufftXtExec(handle, static_cast<std::byte*>(source.get()) + input.offsetBytes,
                        static_cast<std::byte*>((target ? target : source).get()) + output.offsetBytes,
                        isForward ? CUFFT_FORWARD : CUFFT_INVERSE),
            "run the plan");
        download(source, input.memory);
        if (target) {
            download(target, output.memory);
        }
        check(cudaStreamSynchronize(m_stream.get()), "finish the replay");
    }

private:
    DeviceMemory upload(std::span<std::byte> memory) const {
        DeviceMemory copy = allocateDevice(std::ssize(memory));
        check(
            cudaMemcpyAsync(copy.get(), memory.data(), memory.size(), cudaMemcpyHostToDevice, m_stream.get()),
            "upload a buffer");
        return copy;
    }

    void download(const DeviceMemory& copy, std::span<std::byte> memory) const {
        check(
            cudaMemcpyAsync(memory.data(), copy.get(), memory.size(), cudaMemcpyDeviceToHost, m_stream.get()),
            "download a buffer");
    }

    Stream m_stream = makeStream();
    RecentCache<FftPlan, std::shared_ptr<CufftPlan>> m_plans{6};
};

} // namespace

std::unique_ptr<PlanRunner> makeCufftPlanRunner() {
    return std::make_unique<CufftPlanRunner>();
}

} // namespace faltung
