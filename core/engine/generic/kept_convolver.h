#pragma once

#include "core/engine/engine.h"

namespace faltung {

template <class Device, class T>
class ResidentConvolver;

/// A device's quickest convolver for the last geometry and kernel that were asked for.
template <class Device, class T>
class KeptConvolver {
public:
    /// Calls `work(convolver)` after all that `device` has been given, and waits: the convolver has a queue
    /// of its own.
    template <class Work>
    void use(Device& device, const Geometry& geometry, const Field& kernel, Work work) {
        // Memory that is shared with `m_kernel` is never written to, so its address stands for its values.
        if (!m_convolver || geometry != m_geometry || kernel.values.data() != m_kernel.values.data()) {
            m_convolver.reset();
            m_convolver = Device::makeConvolver(geometry, kernel.converted(precisionOf<T>));
            m_geometry = geometry;
            m_kernel = kernel;
        }
        auto& convolver = static_cast<ResidentConvolver<Device, T>&>(*m_convolver);
        device.finish();
        work(convolver);
        convolver.device().finish();
    }

private:
    std::unique_ptr<Convolver> m_convolver;
    Geometry m_geometry;
    Field m_kernel;
};

} // namespace faltung
