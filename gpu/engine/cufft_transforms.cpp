#include "gpu/engine/cufft_transforms.h"

#include <cufftXt.h>

namespace faltung {

CufftTransforms::Plan CufftTransforms::makePlan(const PlanKey& key) const {
    const Shape shape = key.lengths();
    std::vector<long long> lengths(shape.begin(), shape.end());
    const bool isSingle = key.precision == Precision::Float32;
    const cufftType type =
        key.isForward ? (isSingle ? CUFFT_R2C : CUFFT_D2Z) : (isSingle ? CUFFT_C2R : CUFFT_Z2D);
    Plan plan;
    std::size_t workBytes = 0;
    check(cufftSetAutoAllocation(plan.handle.get(), 0), "share a work area");
    check(cufftMakePlanMany64(plan.handle.get(), static_cast<int>(lengths.size()), lengths.data(), nullptr, 1,
                              0, nullptr, 1, 0, type, key.planes, &workBytes),
          "plan a transform");
    check(cufftSetStream(plan.handle.get(), m_stream), "set a plan's stream");
    plan.workBytes = static_cast<Index>(workBytes);
    return plan;
}

void CufftTransforms::execute(const PlanKey& key, void* real, void* half) {
    const Plan& plan = m_plans.get(key, [&] { return makePlan(key); });
    if (plan.workBytes > m_workBytes) {
        m_work.reset();
        m_workBytes = 0;
        m_work = allocateDevice(plan.workBytes);
        m_workBytes = plan.workBytes;
    }
    if (plan.workBytes > 0) {
        check(cufftSetWorkArea(plan.handle.get(), m_work.get()), "set a plan's work area");
    }
    check(key.isForward ? cufftXtExec(plan.handle.get(), real, half, CUFFT_FORWARD)
                        : cufftXtExec(plan.handle.get(), half, real, CUFFT_INVERSE),
          "run a transform");
}

} // namespace faltung
