#pragma once

#include "core/engine/restore/generic/arrays.h"

#include <numbers>

namespace faltung {

/// The spectra of a kernel, H, and of the Laplacian, L, on a periodic array of one size.
template <class Device, class T>
class WienerFilter {
public:
    void prepare(Device& device, Geometry geometry, const T* kernel, const Index3& size, T* scratch) {
        m_size = geometry.fftSize = size;
        padKernel(device, geometry, kernel, scratch);
        device.forward(size, 1, scratch, m_kernel.resize(device, halved(size).volume()));
        // L is a sum of one term per axis.
        const Index3 half = halved(size);
        T* terms = m_laplacian.resize(device, half[0] + half[1] + half[2]);
        for (int axis = 0; axis < 3; terms += half[axis++]) {
            const Index length = size[axis];
            forEachIndex(
                device, half[axis], FALTUNG_LAMBDA(Index bin) {
                    const T sine = std::sin(static_cast<T>(std::numbers::pi * frequencyOf(bin, length)));
                    terms[bin] = 4 * sine * sine;
                });
        }
    }

    /// The estimate, whose spectrum is Y · conj(H) / (|H|² + balance · L²). `work` may be `signal`.
    void restore(Device& device, const Complex<T>* signal, double balance, Complex<T>* work, T* out) {
        apply(device, signal, balance, work, out, false);
    }

    /// The signal less the blurred estimate: Y · balance · L² over the same.
    void misfit(Device& device, const Complex<T>* signal, double balance, Complex<T>* work, T* out) {
        apply(device, signal, balance, work, out, true);
    }

    void apply(Device& device, const Complex<T>* signal, double balance, Complex<T>* work, T* out,
               bool isMisfit) {
        const Index3 half = halved(m_size);
        const Complex<T>* kernel = m_kernel.data();
        const T* terms = m_laplacian.data();
        const T scale = inverseScale<T>(m_size);
        const auto weight = static_cast<T>(balance);
        const T least = std::numeric_limits<T>::min();
        // Weights in place of a branch, which would keep the loop from being vectorised.
        const T ofKernel = isMisfit ? 0 : 1;
        const T ofPenalty = 1 - ofKernel;
        device.forEach(
            1, half, FALTUNG_LAMBDA(Index, Index3 bin) {
                const Index i = half.offsetOf(bin);
                const Complex<T> h = kernel[i];
                const T laplacian =
                    terms[bin[0]] + terms[half[0] + bin[1]] + terms[half[0] + half[1] + bin[2]];
                // Where the kernel passes nothing and nothing is asked for, nothing is restored.
                const T penalty = weight * laplacian * laplacian + least;
                const T share = scale / (h.re * h.re + h.im * h.im + penalty);
                work[i] = signal[i] * Complex<T>{(ofKernel * h.re + ofPenalty * penalty) * share,
                                                 -ofKernel * h.im * share};
            });
        device.inverse(m_size, 1, work, out);
    }

private:
    Index3 m_size;
    Buffer<Complex<T>> m_kernel;
    Buffer<T> m_laplacian;
};

} // namespace faltung
