#pragma once

#include "core/engine/geometry.h"
#include "core/scene/painted_field.h"

namespace faltung {

/// Turns scenes into the two arrays of a convolution, redoing only what differs from the last scene.
class Composer {
public:
    /// Returns the box of the signal that has changed; none if it is a new signal. Throws InputError.
    std::optional<Region> updateSignal(const Scene& scene);

    /// Call after updateSignal. Returns whether the kernel has changed. Throws InputError.
    bool updateKernel(const Scene& scene);

    /// Both have the precision that the convolution runs at. The signal has all its frames.
    const Field& signal() const { return m_signal.field(); }
    const Field& kernel() const { return m_kernel; }

    /// A source's values, before any drawing.
    const Field& base(Role role) const { return (role == Role::Signal ? m_signal : m_paintedKernel).base(); }

    /// The signal's source with its metadata, and a letter for each of its axes.
    const Dataset& signalData() const { return m_signalData; }
    const std::string& axes() const { return m_axes; }

    /// What normalising has multiplied the kernel by.
    double kernelGain() const { return m_kernelGain; }

    /// The scene's options, with an origin or an FFT size that was set for other shapes made to fit.
    Options fitted(Options options) const;

private:
    bool updateSignalBase(const Scene& scene);

    /// What each product was last made from. Empty after a failure, so that it is tried again.
    std::optional<Source> m_signalSource;
    std::optional<std::pair<std::string, std::optional<Precision>>> m_signalReading;
    std::optional<Source> m_kernelSource;
    std::optional<std::pair<Precision, bool>> m_kernelFinish;

    Dataset m_signalData;
    std::string m_axes;
    PaintedField m_signal{Role::Signal};
    PaintedField m_paintedKernel{Role::Kernel};
    Field m_kernel;
    double m_kernelGain = 1;
};

} // namespace faltung
