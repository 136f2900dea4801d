#pragma once

/// The fixed parts of a generated cuFFT program.
namespace faltung::code::cuda {

inline constexpr const char* includes = R"cu(#include <cuda_runtime.h>
#include <cufft.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>
)cu";

inline constexpr const char* basics = R"cu(
using Index = long long;
using Values = std::vector<double>;

// cudaSuccess and CUFFT_SUCCESS are both 0.
template <class Status>
void check(Status status, const char* what) {
    if (status != 0) {
        std::fprintf(stderr, "could not %s: code %d\n", what, int(status));
        std::exit(1);
    }
}

struct Size {
    Index z, y, x;
    Index count() const { return z * y * x; }
};

Index wrap(Index value, Index period) {
    return (value % period + period) % period;
}
)cu";

inline constexpr const char* load = R"cu(
// The values of a .npy file lie at its end.
template <class Stored>
Values load(const char* path, Index count) {
    std::vector<Stored> values(count);
    const Index bytes = count * sizeof(Stored);
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(-bytes, std::ios::end).read(reinterpret_cast<char*>(values.data()), bytes)) {
        std::fprintf(stderr, "could not read %s\n", path);
        std::exit(1);
    }
    return {values.begin(), values.end()};
}
)cu";

/// What `continued(i, n)` returns, in the order of Boundary.
inline constexpr const char* borderRules[] = {
    "i",
    "std::clamp<Index>(i, 0, n - 1)",
    "std::min(wrap(i, 2 * n), wrap(-1 - i, 2 * n))",
    "n == 1 ? 0 : std::min(wrap(i, 2 * n - 2), wrap(-i, 2 * n - 2))",
    "wrap(i, n)",
};

inline constexpr const char* convolver = R"cu(
Index fftOffset(Index z, Index y, Index x) {
    return (wrap(z, fftSize.z) * fftSize.y + wrap(y, fftSize.y)) * fftSize.x + wrap(x, fftSize.x);
}

// Sample i lies at i, and the border on both sides of it, modulo the FFT size.
std::vector<Real> padSignal(const Values& values) {
    const Size n = signalSize;
    std::vector<Real> padded(fftSize.count());
    for (Index z = -before.z; z < n.z + after.z; ++z)
        for (Index y = -before.y; y < n.y + after.y; ++y)
            for (Index x = -before.x; x < n.x + after.x; ++x)
                padded[fftOffset(z, y, x)] +=
                    values[(continued(z, n.z) * n.y + continued(y, n.y)) * n.x + continued(x, n.x)];
    return padded;
}

// Sample k lies at k - start, so that the result begins at index 0.
std::vector<Real> padKernel(Values values) {
    if (correlates) std::reverse(values.begin(), values.end());
    std::vector<Real> padded(fftSize.count());
    for (Index z = 0, i = 0; z < kernelSize.z; ++z)
        for (Index y = 0; y < kernelSize.y; ++y)
            for (Index x = 0; x < kernelSize.x; ++x)
                padded[fftOffset(z - start.z, y - start.y, x - start.x)] += values[i++];
    return padded;
}

Values crop(const std::vector<Real>& padded) {
    Values values;
    for (Index z = 0; z < resultSize.z; ++z)
        for (Index y = 0; y < resultSize.y; ++y)
            for (Index x = 0; x < resultSize.x; ++x)
                values.push_back(padded[fftOffset(z, y, x)]);
    return values;
}

__global__ void multiply(Complex* signal, const Complex* kernel, Index count, Real scale) {
    const Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) {
        const Complex a = signal[i], b = kernel[i];
        signal[i] = {(a.x * b.x - a.y * b.y) * scale, (a.x * b.y + a.y * b.x) * scale};
    }
}

// Out of place, so the real rows need no padding. Only the last axis is halved.
struct Convolver {
    const Index bins = fftSize.z * fftSize.y * (fftSize.x / 2 + 1);
    const size_t realBytes = fftSize.count() * sizeof(Real);
    const cufftHandle forward = plan(forwardType), inverse = plan(inverseType);
    Real* real = nullptr;
    Complex *signalBins = nullptr, *kernelBins = nullptr;

    Convolver() {
        check(cudaMalloc(&real, realBytes), "allocate");
        check(cudaMalloc(&signalBins, bins * sizeof(Complex)), "allocate");
        check(cudaMalloc(&kernelBins, bins * sizeof(Complex)), "allocate");
    }

    ~Convolver() {
        cudaFree(real), cudaFree(signalBins), cudaFree(kernelBins);
        cufftDestroy(forward), cufftDestroy(inverse);
    }

    // Both directions are planned with the real size, slowest axis first.
    static cufftHandle plan(cufftType type) {
        std::vector<Index> n{fftSize.z, fftSize.y, fftSize.x};
        while (n.size() > 1 && n.front() == 1) n.erase(n.begin());
        cufftHandle handle;
        size_t workBytes;
        check(cufftCreate(&handle), "create a plan");
        check(cufftMakePlanMany64(handle, int(n.size()), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, 1,
                                  &workBytes), "plan");
        return handle;
    }

    void transform(const std::vector<Real>& padded, Complex* spectrum) {
        check(cudaMemcpy(real, padded.data(), realBytes, cudaMemcpyHostToDevice), "copy to the card");
        check(execForward(forward, real, spectrum), "transform");
    }

    Values operator()(const Values& x, const Values& h) {
        std::vector<Real> padded = padSignal(x);
        transform(padded, signalBins);
        transform(padKernel(h), kernelBins);
        // cuFFT does not normalise: a round trip multiplies by the number of samples.
        multiply<<<unsigned((bins + 255) / 256), 256>>>(signalBins, kernelBins, bins, 1.0 / fftSize.count());
        check(cudaGetLastError(), "multiply");
        check(execInverse(inverse, signalBins, real), "transform back");
        check(cudaMemcpy(padded.data(), real, realBytes, cudaMemcpyDeviceToHost), "copy from the card");
        return crop(padded);
    }
};
)cu";

inline constexpr const char* aroundGaps = R"cu(
// No NaN may enter a transform, or every output is one.
Values aroundGaps(Convolver& convolve, Values x, const Values& h) {
    Values gaps(x.size());
    for (size_t i = 0; i < x.size(); ++i)
        if (!std::isfinite(x[i])) gaps[i] = 1, x[i] = 0;
    Values y = convolve(x, h);
)cu";

inline constexpr const char* propagateGaps =
    R"cu(    const Values covered = convolve(gaps, Values(h.size(), 1));
    for (size_t i = 0; i < y.size(); ++i)
        if (covered[i] > 0.5) y[i] = NAN;
    return y;
}
)cu";

inline constexpr const char* interpolateGaps = R"cu(    const Values lost = convolve(gaps, h);
    double sum = 0, weight = 0;
    for (double value : h) sum += value, weight += std::abs(value);
    for (size_t i = 0; i < y.size(); ++i)
        y[i] = std::abs(sum - lost[i]) < 1e-10 * weight ? NAN : y[i] * sum / (sum - lost[i]);
    return y;
}
)cu";

/// Has a place for the call that convolves one plane.
inline constexpr const char* mainFunction = R"cu(
// One channel of one frame. A single channel serves all.
Values planeOf(const Values& values, Size size, Index channels, Index frame, Index channel) {{
    Values plane(size.count());
    for (Index i = 0; i < size.count(); ++i)
        plane[i] = values[(frame * size.count() + i) * channels + channel % channels];
    return plane;
}}

int main(int argc, char** argv) {{
    const Index channels = std::max(signalChannels, kernelChannels);
    Values result(frames * resultSize.count() * channels);
    Convolver convolve;
    for (Index frame = 0; frame < frames; ++frame) {{
        for (Index channel = 0; channel < channels; ++channel) {{
            const Values x = planeOf(signalValues, signalSize, signalChannels, frame, channel);
            const Values h = planeOf(kernelValues, kernelSize, kernelChannels, 0, channel);
            const Values y = {};
            for (Index i = 0; i < resultSize.count(); ++i)
                result[(frame * resultSize.count() + i) * channels + channel] = y[i];
        }}
    }}
    if (argc > 1) {{
        std::ofstream file(argv[1], std::ios::binary);
        check(!file.write(reinterpret_cast<char*>(result.data()), result.size() * 8).flush(), "write the result");
        return 0;
    }}
    const size_t shown = std::min<size_t>(result.size(), 4096);
    for (size_t i = 0; i < shown; ++i)
        std::printf("%.7g%c", result[i], (i + 1) % (resultSize.x * channels) == 0 ? '\n' : ' ');
    if (shown < result.size()) std::printf("... and %zu more\n", result.size() - shown);
    return 0;
}}
)cu";

} // namespace faltung::code::cuda
