#pragma once

#include "core/engine/generic/gaps.h"
#include "core/engine/generic/summary.h"

namespace faltung {

/// The values of a host array where the device can read them: in place on the CPU.
template <class T, class Device>
const T* onDevice(Device& device, Buffer<T>& buffer, const T* values, Index count) {
    return Device::isHost ? values : buffer.assign(device, values, count);
}

/// Lets `fill` write `count` values where the device can, and leaves them in `host`.
template <class T, class Device, class Fill>
void fillFromDevice(Device& device, Buffer<T>& buffer, T* host, Index count, Fill fill) {
    if constexpr (Device::isHost) {
        fill(host);
    } else {
        fill(buffer.resize(device, count));
        device.download(host, buffer.data(), count * Index{sizeof(T)});
    }
}

/// One pad, R2C, product, C2R and crop: the way that serves every size and option.
template <class Device, class T>
class WholeConvolver final : public Convolver {
public:
    WholeConvolver(const Geometry& geometry, const Field& kernel)
        : m_geometry(geometry), m_sums(checkKernel(kernel, geometry.nanRule)) {
        const Index channels = geometry.kernel.channels;
        m_kernel.assign(m_device, kernel.values.values<T>().data(), kernel.values.size());
        T* padded =
            m_padded.resize(m_device, framesAtOnce() * geometry.output.channels * geometry.fftSize.volume());
        padKernel(m_device, geometry, m_kernel.data(), padded);
        m_device.forward(geometry.fftSize, channels, padded,
                         m_kernelBins.resize(m_device, channels * bins()));
    }

    Field run(const Field& signal, const Progress& progress) override {
        if (signal.extent != m_geometry.signal) {
            throw Error("the signal does not have the shape that its convolver was made for");
        }
        Field result{Array::uninitialized(m_geometry.output.shape(), precisionOf<T>), m_geometry.output};
        const Index frames = signal.extent.frames;
        const Index signalCount = signal.extent.valuesPerFrame();
        const Index outputCount = result.extent.valuesPerFrame();
        for (Index frame = 0; frame < frames; frame += framesAtOnce()) {
            progress(static_cast<double>(frame) / static_cast<double>(frames));
            const Index count = lesser(framesAtOnce(), frames - frame);
            const T* input =
                onDevice(m_device, m_signal, signal.values.values<T>().data() + frame * signalCount,
                         count * signalCount);
            fillFromDevice(m_device, m_output, result.values.mutableValues<T>().data() + frame * outputCount,
                           count * outputCount, [&](T* output) { runResident(input, output, count); });
        }
        return result;
    }

    /// Convolves `frames` frames that lie in the device's memory.
    void runResident(const T* signal, T* output, Index frames) {
        Geometry batch = m_geometry;
        batch.signal.frames = batch.output.frames = frames;
        const Index planes = planesOf(batch.output);
        T* padded = m_padded.resize(m_device, planes * batch.fftSize.volume());
        Complex<T>* spectrum = m_signalBins.resize(m_device, planesOf(batch.signal) * bins());
        Complex<T>* product =
            planes == planesOf(batch.signal) ? spectrum : m_product.resize(m_device, planes * bins());

        padSignal(m_device, batch, signal, padded, WithoutGaps{});
        m_device.forward(batch.fftSize, planesOf(batch.signal), padded, spectrum);
        multiply(m_device, batch, spectrum, m_kernelBins.data(), product, inverseScale<T>(batch.fftSize));
        m_device.inverse(batch.fftSize, planes, product, padded);
        crop(m_device, batch, padded, output);
        if (m_surveyor.survey(m_device, signal, frames * batch.signal.valuesPerFrame()).hasGaps) {
            m_gapRule.apply(m_device, batch, signal, m_kernel.data(), m_sums, output);
        }
    }

private:
    Index bins() const { return halved(m_geometry.fftSize).volume(); }

    /// Small frames go through the transforms together.
    Index framesAtOnce() const {
        const Index budget = Device::isHost ? 1 << 20 : 1 << 24;
        return std::clamp<Index>(budget / m_geometry.fftSize.volume() / m_geometry.output.channels, 1,
                                 m_geometry.signal.frames);
    }

    Device m_device;
    Geometry m_geometry;
    KernelSums m_sums;
    Buffer<T> m_signal;
    Buffer<T> m_kernel;
    Buffer<T> m_padded;
    Buffer<T> m_output;
    Buffer<Complex<T>> m_signalBins;
    Buffer<Complex<T>> m_kernelBins;
    Buffer<Complex<T>> m_product;
    Surveyor<Device> m_surveyor;
    GapRule<Device, T> m_gapRule;
};

template <class Device>
std::unique_ptr<Convolver> makeWholeConvolver(const Geometry& geometry, const Field& kernel) {
    if (kernel.values.precision() == Precision::Float32) {
        return std::make_unique<WholeConvolver<Device, float>>(geometry, kernel);
    }
    return std::make_unique<WholeConvolver<Device, double>>(geometry, kernel);
}

} // namespace faltung
