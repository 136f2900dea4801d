#include "gpu/runtime/card.h"

#include "core/base/memory.h"
#include "gpu/runtime/check.h"

#include <fmt/format.h>

namespace faltung {

namespace {

std::string formatCudaVersion(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace

EngineInfo openCard() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "ask for the driver's version");
    if (driver == 0) {
        throw DeviceError("no NVIDIA driver is installed");
    }
    if (driver / 1000 < CUDART_VERSION / 1000) {
        throw DeviceError(fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}",
                                      formatCudaVersion(driver), formatCudaVersion(CUDART_VERSION)));
    }
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, 0), "find a card");
    if (card.major * 10 + card.minor < 75) {
        throw DeviceError(fmt::format("the {} has compute capability {}.{}, and 7.5 is needed", card.name,
                                      card.major, card.minor));
    }
    check(cudaFree(nullptr), "start the card");
    int cufft = 0;
    check(cufftGetVersion(&cufft), "tell its version");
    return {.backend = Backend::Cuda,
            .library = "cuFFT",
            .device = card.name,
            .details = fmt::format(
                "cuFFT {}.{}, CUDA runtime {}, driver for CUDA {}, compute capability {}.{}, {} of memory",
                cufft / 1000, cufft % 1000 / 100, formatCudaVersion(CUDART_VERSION),
                formatCudaVersion(driver), card.major, card.minor,
                formatBytes(static_cast<Index>(card.totalGlobalMem)))};
}

} // namespace faltung
