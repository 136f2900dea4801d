#pragma once

/// The fixed parts of a generated program. Each is included only where a step uses it.
namespace faltung::layout::snippets {

inline constexpr const char* preamble = R"(#include <cuda_runtime.h>
#include <cufft.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// cudaSuccess and CUFFT_SUCCESS are both 0.
#define CHECK(call)                                                         \
    do {                                                                    \
        if (const int status = static_cast<int>(call)) {                    \
            std::fprintf(stderr, "%s failed with code %d\n", #call, status); \
            std::exit(1);                                                   \
        }                                                                   \
    } while (0)

using Index = long long;
)";

inline constexpr const char* wrap = R"(
Index wrap(Index value, Index period) {
    return (value % period + period) % period;
}
)";

inline constexpr const char* multiply = R"(
// Every signal of a batch meets the same kernel, which repeats after `period` elements.
template <class Complex>
__global__ void multiply(const Complex* signal, const Complex* kernel, Complex* product, Index count,
                         Index kernelCount, Index period, bool conjugate, double divisor) {
    for (Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += Index(gridDim.x) * blockDim.x) {
        if (i % period < kernelCount) {
            const Complex a = signal[i];
            Complex b = kernel[i % period];
            b.y = conjugate ? -b.y : b.y;
            product[i].x = (a.x * b.x - a.y * b.y) / divisor;
            product[i].y = (a.x * b.y + a.y * b.x) / divisor;
        }
    }
}
)";

inline constexpr const char* divide = R"(
// A complex value counts as two scalars.
template <class Real>
__global__ void divide(Real* scalars, Index count, double divisor) {
    for (Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += Index(gridDim.x) * blockDim.x) {
        scalars[i] /= divisor;
    }
}
)";

inline constexpr const char* add = R"(
template <class Real>
__global__ void add(Real* scalar, double amount) {
    *scalar += amount;
}
)";

inline constexpr const char* halfSpectrum = R"(
// The half spectra of dense real signals, as input for C2R.
std::vector<cufftDoubleComplex> halfSpectrum(const std::vector<double>& signals, std::vector<int> n, int batch) {
    std::vector<cufftDoubleComplex> bins(signals.size() / n.back() * (n.back() / 2 + 1));
    double* input;
    cufftDoubleComplex* output;
    cufftHandle plan;
    CHECK(cudaMalloc(&input, signals.size() * sizeof *input));
    CHECK(cudaMalloc(&output, bins.size() * sizeof *output));
    CHECK(cudaMemcpy(input, signals.data(), signals.size() * sizeof *input, cudaMemcpyHostToDevice));
    CHECK(cufftPlanMany(&plan, int(n.size()), n.data(), NULL, 1, 0, NULL, 1, 0, CUFFT_D2Z, batch));
    CHECK(cufftExecD2Z(plan, input, output));
    CHECK(cudaMemcpy(bins.data(), output, bins.size() * sizeof *output, cudaMemcpyDeviceToHost));
    CHECK(cufftDestroy(plan));
    CHECK(cudaFree(input));
    CHECK(cudaFree(output));
    return bins;
}
)";

} // namespace faltung::layout::snippets
