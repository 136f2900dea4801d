#include "gpu/engine/cuda_convolver.h"

#include "core/engine/generic/whole_convolver.h"
#include "gpu/engine/cuda_device.cuh"

namespace faltung {

std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel) {
    return makeWholeConvolver<CudaDevice>(geometry, kernel);
}

} // namespace faltung
