#pragma once

// Engine::halfSpectrum and its inverse.

#include "core/engine/generic/whole_convolver.h"

namespace faltung {

/// A geometry under which the transform's array is the array itself, one plane per frame and channel.
inline Geometry unpadded(const Extent& extent) {
    return {.signal = extent, .kernel = {.rank = extent.rank}, .output = extent, .fftSize = extent.size};
}

template <class Device, class T>
Field halfSpectrumOf(const Field& signal) {
    Device device;
    const Extent half = signal.extent.resized(halved(signal.extent.size));
    Field result{Array::uninitialized(half.shape(), precisionOf<T>, Domain::Complex), half};
    Buffer<T> input;
    Buffer<T> planes;
    Buffer<Complex<T>> planeBins;
    Buffer<Complex<T>> output;
    padSignal(device, unpadded(signal.extent),
              onDevice(device, input, signal.values.values<T>().data(), signal.values.size()),
              planes.resize(device, signal.values.size()), WithoutGaps{});
    const Complex<T>* bins = planeBins.resize(device, result.values.size());
    device.forward(signal.extent.size, planesOf(half), planes.data(), planeBins.data());
    fillFromDevice(device, output, static_cast<Complex<T>*>(result.values.mutableData()),
                   result.values.size(),
                   [&](Complex<T>* interleaved) { crop(device, unpadded(half), bins, interleaved); });
    return result;
}

template <class Device, class T>
Field fromHalfSpectrumOf(const Field& half, const Index3& size) {
    if (!half.values.isComplex() || half.extent.size != halved(size)) {
        throw Error("a half spectrum does not belong to the size that it should return to");
    }
    Device device;
    const Extent extent = half.extent.resized(size);
    Field result{Array::uninitialized(extent.shape(), precisionOf<T>), extent};
    Buffer<Complex<T>> input;
    Buffer<Complex<T>> planeBins;
    Buffer<T> planes;
    Buffer<T> output;
    const Complex<T>* interleaved =
        onDevice(device, input, static_cast<const Complex<T>*>(half.values.data()), half.values.size());
    Complex<T>* bins = planeBins.resize(device, half.values.size());
    const Index volume = half.extent.size.volume();
    const T scale = inverseScale<T>(size);
    forEachOutput(
        device, unpadded(half.extent), FALTUNG_LAMBDA(Index plane, Index from, Index to) {
            bins[plane * volume + to] = interleaved[from] * scale;
        });
    device.inverse(size, planesOf(extent), bins, planes.resize(device, result.values.size()));
    fillFromDevice(device, output, result.values.mutableValues<T>().data(), result.values.size(),
                   [&](T* values) { crop(device, unpadded(extent), planes.data(), values); });
    return result;
}

} // namespace faltung
