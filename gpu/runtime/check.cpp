#include "gpu/runtime/check.h"

#include "core/base/error.h"

#include <fmt/format.h>

namespace faltung {

void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) {
        return;
    }
    // Otherwise the next launch would be blamed for this error.
    cudaGetLastError();
    if (status == cudaErrorMemoryAllocation) {
        throw OutOfMemory(fmt::format("the card has too little free memory to {}", action));
    }
    throw DeviceError(fmt::format("CUDA could not {}: {}", action, cudaGetErrorString(status)));
}

void check(cufftResult status, const char* action) {
    if (status == CUFFT_SUCCESS) {
        return;
    }
    if (status == CUFFT_ALLOC_FAILED) {
        check(cudaErrorMemoryAllocation, action);
    }
    cudaGetLastError();
    throw DeviceError(fmt::format("cuFFT could not {}: {}", action, nameOf(status)));
}

const char* nameOf(cufftResult status) {
    switch (status) {
    case CUFFT_SUCCESS:
        return "CUFFT_SUCCESS";
    case CUFFT_INVALID_PLAN:
        return "CUFFT_INVALID_PLAN";
    case CUFFT_ALLOC_FAILED:
        return "CUFFT_ALLOC_FAILED";
    case CUFFT_INVALID_TYPE:
        return "CUFFT_INVALID_TYPE";
    case CUFFT_INVALID_VALUE:
        return "CUFFT_INVALID_VALUE";
    case CUFFT_INTERNAL_ERROR:
        return "CUFFT_INTERNAL_ERROR";
    case CUFFT_EXEC_FAILED:
        return "CUFFT_EXEC_FAILED";
    case CUFFT_SETUP_FAILED:
        return "CUFFT_SETUP_FAILED";
    case CUFFT_INVALID_SIZE:
        return "CUFFT_INVALID_SIZE";
    case CUFFT_NOT_SUPPORTED:
        return "CUFFT_NOT_SUPPORTED";
    default:
        return "an unknown error";
    }
}

} // namespace faltung
