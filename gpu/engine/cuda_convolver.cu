#include "gpu/engine/cuda_convolver.h"

#include "core/engine/generic/whole_convolver.h"
#include "gpu/engine/fast/card_convolver.h"
#include "gpu/engine/fast/launcher.cuh"

namespace faltung {

std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel) {
    const auto plan = card::choosePlan(geometry, kernel.values.precision(), limitsOfCard());
    return plan ? makeCudaConvolver(geometry, kernel, *plan)
                : makeWholeConvolver<CudaDevice>(geometry, kernel);
}

std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel,
                                             const card::Plan& plan) {
    return card::makeBlockConvolver<CudaDevice, card::CudaLauncher>(geometry, kernel, plan);
}

card::Limits limitsOfCard() {
    return {.sharedBytes = card::attributeOfCard(cudaDevAttrMaxSharedMemoryPerBlockOptin),
            .processors = card::attributeOfCard(cudaDevAttrMultiProcessorCount)};
}

} // namespace faltung
