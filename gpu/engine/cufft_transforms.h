#pragma once

#include "core/base/recent_cache.h"
#include "core/engine/generic/plan_key.h"
#include "gpu/runtime/handles.h"

namespace faltung {

/// Runs dense real transforms on one stream. It keeps the last few plans, which share one work area.
class CufftTransforms {
public:
    explicit CufftTransforms(cudaStream_t stream) : m_stream(stream) {}

    /// Does not wait. A C2R destroys its input.
    void execute(const PlanKey& key, void* real, void* half);

    Index workBytes() const { return m_workBytes; }

private:
    struct Plan {
        CufftPlan handle;
        Index workBytes = 0;
    };

    Plan makePlan(const PlanKey& key) const;

    cudaStream_t m_stream;
    RecentCache<PlanKey, Plan> m_plans{16};
    DeviceMemory m_work;
    Index m_workBytes = 0;
};

} // namespace faltung
