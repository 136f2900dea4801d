#pragma once

#include "core/cpu/transforms/fftw.h"
#include "core/engine/rules.h"

#include <fftw3.h>

namespace faltung {

/// FFTW's two libraries under one set of names.
template <class T>
struct Fftw;

template <>
struct Fftw<float> {
    using Bin = fftwf_complex;
    using Handle = fftwf_plan;
    static constexpr auto planForward = fftwf_plan_guru64_dft_r2c;
    static constexpr auto planInverse = fftwf_plan_guru64_dft_c2r;
    static constexpr auto planComplex = fftwf_plan_guru64_dft;
    static constexpr auto runForward = fftwf_execute_dft_r2c;
    static constexpr auto runInverse = fftwf_execute_dft_c2r;
    static constexpr auto runComplex = fftwf_execute_dft;
    static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
    using Bin = fftw_complex;
    using Handle = fftw_plan;
    static constexpr auto planForward = fftw_plan_guru64_dft_r2c;
    static constexpr auto planInverse = fftw_plan_guru64_dft_c2r;
    static constexpr auto planComplex = fftw_plan_guru64_dft;
    static constexpr auto runForward = fftw_execute_dft_r2c;
    static constexpr auto runInverse = fftw_execute_dft_c2r;
    static constexpr auto runComplex = fftw_execute_dft;
    static constexpr auto destroy = fftw_destroy_plan;
};

/// An out-of-place plan. It is estimated, because measuring takes seconds and overwrites the arrays. Any
/// thread may run it, on arrays that are aligned as those it was made with.
template <class T>
class FftwPlan {
public:
    /// An R2C or a C2R of dense planes.
    FftwPlan(const PlanKey& key, int threads, T* real, Complex<T>* half) : m_isForward(key.isForward) {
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
        const auto lock = lockFftwPlanner(threads);
        own(key.isForward
                ? Api::planForward(rank, axes.data(), 1, &batch, real, binsOf(half), FFTW_ESTIMATE)
                : Api::planInverse(rank, axes.data(), 1, &batch, binsOf(half), real, FFTW_ESTIMATE));
    }

    /// A complex transform of one line.
    FftwPlan(Index length, bool isForward, Complex<T>* from, Complex<T>* to) : m_isForward(isForward) {
        const fftw_iodim64 axis{length, 1, 1};
        const auto lock = lockFftwPlanner();
        own(Api::planComplex(1, &axis, 0, nullptr, binsOf(from), binsOf(to),
                             isForward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE));
    }

    void run(T* real, Complex<T>* half) const {
        m_isForward ? Api::runForward(m_plan.get(), real, binsOf(half))
                    : Api::runInverse(m_plan.get(), binsOf(half), real);
    }

    void run(Complex<T>* from, Complex<T>* to) const {
        Api::runComplex(m_plan.get(), binsOf(from), binsOf(to));
    }

private:
    using Api = Fftw<T>;

    static typename Api::Bin* binsOf(Complex<T>* values) {
        return reinterpret_cast<typename Api::Bin*>(values);
    }

    void own(typename Api::Handle plan) {
        if (plan == nullptr) {
            throw Error("FFTW could not plan a transform");
        }
        m_plan.reset(plan, [](typename Api::Handle done) {
            const auto lock = lockFftwPlanner();
            Api::destroy(done);
        });
    }

    bool m_isForward;
    std::shared_ptr<std::remove_pointer_t<typename Api::Handle>> m_plan;
};

} // namespace faltung
