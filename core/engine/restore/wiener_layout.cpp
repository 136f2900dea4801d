#include "core/engine/restore/wiener_layout.h"

namespace faltung {

WienerLayout layOutWiener(const Geometry& geometry, Surround surround) {
    const Index3& inner = geometry.signal.size;
    const Index3& kernel = geometry.kernel.size;
    WienerLayout layout{inner};
    for (int axis = 0; axis < 3; ++axis) {
        if (inner[axis] * kernel[axis] > 1 && surround != Surround::Wrap) {
            // Two edges that do not match need room to meet in.
            const Index room = surround == Surround::Open ? std::clamp<Index>(kernel[axis], 8, 32) : 0;
            layout.size[axis] = fastLength(inner[axis] + kernel[axis] + room);
        }
    }
    Index volume = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (const Index padding = layout.size[axis] - inner[axis]; padding > 0) {
            Region box{{}, layout.size};
            box.size[axis] = fastLength(2 * padding + 6 * kernel[axis] + 32);
            box.first[axis] = inner[axis] - box.size[axis] / 2;
            layout.slabs.push_back({box, axis, padding});
            volume += box.size.volume();
        }
    }
    if (volume >= layout.size.volume()) {
        layout.slabs.clear();
    }
    return layout;
}

} // namespace faltung
