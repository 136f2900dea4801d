// What gpu.py calls. A contender that cannot be made is null, and the reason is printed.

#include "core/engine/generic/resident_convolver.h"
#include "gpu/engine/cuda_convolver.h"
#include "gpu/engine/cuda_device.cuh"
#include "tests/bench/native/contender.h"

#include <cstdio>

namespace faltung::bench {

namespace {

/// The way that the engine picks by itself. Its kernels look for gaps; only reading their flag is left out.
template <class T>
class Faltung final : public Contender {
public:
    Faltung(const Case& job, void* kernel)
        : m_owner(makeCudaConvolver(job.geometry(), job.borrow(kernel, job.geometry().kernel))),
          m_convolver(static_cast<ResidentConvolver<CudaDevice, T>&>(*m_owner)) {}

    cudaStream_t stream() override { return m_convolver.device().stream(); }

    void start(const void* signal, void* output) override {
        m_convolver.start(static_cast<const T*>(signal), static_cast<T*>(output), 1);
    }

private:
    std::unique_ptr<Convolver> m_owner;
    ResidentConvolver<CudaDevice, T>& m_convolver;
};

template <class Make>
Contender* madeOrNull(Make make) {
    try {
        return make().release();
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return nullptr;
    }
}

} // namespace

extern "C" {

Contender* benchFaltung(const Case* job, void* hostKernel) {
    return madeOrNull([&] {
        return withScalar(job->precision(), [&]<class T>(T) -> std::unique_ptr<Contender> {
            return std::make_unique<Faltung<T>>(*job, hostKernel);
        });
    });
}

Contender* benchCufft(const Case* job, const Index3* fftSize, void* paddedKernel) {
    return madeOrNull([&] { return makeCufftPeer(*job, *fftSize, paddedKernel); });
}

#ifdef VKFFT_BACKEND
Contender* benchVkfft(const Case* job, const Index3* fftSize, void* paddedKernel, VkfftStyle style) {
    return madeOrNull([&] { return makeVkfftPeer(*job, *fftSize, paddedKernel, style); });
}
#endif

cudaStream_t benchStream(Contender* contender) {
    return contender->stream();
}

bool benchStart(Contender* contender, const void* signal, void* output) {
    try {
        contender->start(signal, output);
        return true;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return false;
    }
}

void benchDelete(Contender* contender) {
    delete contender;
}

} // extern "C"

} // namespace faltung::bench
