#include "core/cpu/fftw.h"

#include "core/base/parallel.h"
#include "core/engine/rules.h"

#include <fftw3.h>

namespace faltung {

namespace {

/// Runs FFTW's parallel loops on our threads, so that two pools do not fight over the cores.
void runJobs(void* (*work)(char*), char* jobs, std::size_t jobBytes, int count, void* /*context*/) {
    parallelFor(count, 1, [&](Index begin, Index end) {
        for (Index job = begin; job < end; ++job) {
            work(jobs + job * jobBytes);
        }
    });
}

template <class Plan>
std::shared_ptr<void> own(Plan plan, void (*destroy)(Plan)) {
    if (plan == nullptr) {
        throw Error("FFTW could not plan a transform");
    }
    return {plan, [destroy](Plan done) {
                const auto lock = lockFftwPlanner();
                destroy(done);
            }};
}

/// Estimated, because measuring takes seconds and overwrites the arrays.
std::shared_ptr<void> makePlan(const PlanKey& key, void* real, void* half) {
    const Shape lengths = key.lengths();
    const int rank = static_cast<int>(lengths.size());
    std::vector<fftw_iodim64> axes(rank);
    Index realStride = 1;
    Index halfStride = 1;
    const auto dimension = [&](Index length) {
        return key.isForward ? fftw_iodim64{length, realStride, halfStride}
                             : fftw_iodim64{length, halfStride, realStride};
    };
    for (int axis = rank - 1; axis >= 0; --axis) {
        axes[axis] = dimension(lengths[axis]);
        realStride *= lengths[axis];
        halfStride *= axis == rank - 1 ? lengths[axis] / 2 + 1 : lengths[axis];
    }
    const fftw_iodim64 batch = dimension(key.planes);

    const auto lock = lockFftwPlanner(key.size.volume() * key.planes < 1 << 16 ? 1 : threadCount());
    if (key.precision == Precision::Float32) {
        auto* reals = static_cast<float*>(real);
        auto* bins = static_cast<fftwf_complex*>(half);
        return own(key.isForward
                       ? fftwf_plan_guru64_dft_r2c(rank, axes.data(), 1, &batch, reals, bins, FFTW_ESTIMATE)
                       : fftwf_plan_guru64_dft_c2r(rank, axes.data(), 1, &batch, bins, reals, FFTW_ESTIMATE),
                   fftwf_destroy_plan);
    }
    auto* reals = static_cast<double*>(real);
    auto* bins = static_cast<fftw_complex*>(half);
    return own(key.isForward
                   ? fftw_plan_guru64_dft_r2c(rank, axes.data(), 1, &batch, reals, bins, FFTW_ESTIMATE)
                   : fftw_plan_guru64_dft_c2r(rank, axes.data(), 1, &batch, bins, reals, FFTW_ESTIMATE),
               fftw_destroy_plan);
}

} // namespace

std::unique_lock<std::mutex> lockFftwPlanner(int threads) {
    static std::mutex mutex;
    static std::once_flag started;
    std::call_once(started, [] {
        fftw_init_threads();
        fftwf_init_threads();
        fftw_threads_set_callback(runJobs, nullptr);
        fftwf_threads_set_callback(runJobs, nullptr);
    });
    std::unique_lock lock(mutex);
    fftw_plan_with_nthreads(threads);
    fftwf_plan_with_nthreads(threads);
    return lock;
}

std::string fftwVersion() {
    return fftw_version;
}

void FftwTransforms::execute(const PlanKey& key, void* real, void* half) {
    void* plan = m_plans.get(key, [&] { return makePlan(key, real, half); }).get();
    if (key.precision == Precision::Float32 && key.isForward) {
        fftwf_execute_dft_r2c(static_cast<fftwf_plan>(plan), static_cast<float*>(real),
                              static_cast<fftwf_complex*>(half));
    } else if (key.precision == Precision::Float32) {
        fftwf_execute_dft_c2r(static_cast<fftwf_plan>(plan), static_cast<fftwf_complex*>(half),
                              static_cast<float*>(real));
    } else if (key.isForward) {
        fftw_execute_dft_r2c(static_cast<fftw_plan>(plan), static_cast<double*>(real),
                             static_cast<fftw_complex*>(half));
    } else {
        fftw_execute_dft_c2r(static_cast<fftw_plan>(plan), static_cast<fftw_complex*>(half),
                             static_cast<double*>(real));
    }
}

} // namespace faltung
