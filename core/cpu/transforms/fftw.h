#pragma once

#include "core/base/recent_cache.h"
#include "core/engine/generic/plan_key.h"

#include <functional>
#include <mutex>

namespace faltung {

/// FFTW's planner is global. Hold this lock to make or destroy a plan; those made under it use `threads`.
std::unique_lock<std::mutex> lockFftwPlanner(int threads = 1);

std::string fftwVersion();

/// Runs dense real transforms, and keeps their plans. For use by one thread at a time.
class FftwTransforms {
public:
    using Transform = std::function<void(void* real, void* half)>;

    /// Both arrays come from allocateHost. A C2R destroys its input.
    void execute(const PlanKey& key, void* real, void* half);

private:
    RecentCache<PlanKey, Transform> m_plans{16};
};

} // namespace faltung
