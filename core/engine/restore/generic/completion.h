#pragma once

// A Wiener filter needs a periodic array with no gaps, and rings from any step in it. So the samples that
// were not measured, in the padding and in the gaps, are given the values that the filter fits best.

#include "core/engine/restore/generic/wiener_filter.h"
#include "core/engine/restore/wiener_layout.h"

#include <utility>

namespace faltung {

/// Copies the numbers of `from`, and draws straight lines along `axis`, round its ends, over the gaps between
/// them. A line of gaps alone is left as it is.
template <class Device, class T>
void bridgeGaps(Device& device, const Index3& size, int axis, const T* from, T* to) {
    const Index length = size[axis];
    const Index stride = axis == 2 ? 1 : axis == 1 ? size[2] : size[1] * size[2];
    device.forEach(
        1, size, FALTUNG_LAMBDA(Index, Index3 at) {
            const Index here = size.offsetOf(at);
            const Index place = axis == 2 ? at[2] : axis == 1 ? at[1] : at[0];
            const auto ahead = [&](Index steps) {
                return here + (place + steps < length ? steps : steps - length) * stride;
            };
            if (isGap(from[here])) {
                return;
            }
            Index span = 1;
            while (isGap(from[ahead(span)])) {
                ++span;
            }
            to[here] = from[here];
            for (Index steps = 1; steps < span; ++steps) {
                to[ahead(steps)] = from[here] + (from[ahead(span)] - from[here]) * (T(steps) / T(span));
            }
        });
}

/// Finds the unknown samples that leave the least misfit, by conjugate gradients, within a box of the padded
/// array. A box around one axis's padding costs a small part of what the whole array would.
template <class Device, class T>
class Completion {
public:
    /// A slab with no seam is the whole array.
    Completion(Device& device, const Geometry& geometry, const T* kernel, const WienerLayout::Slab& slab)
        : m_slab(slab), m_inner(geometry.signal.size), m_count(slab.box.size.volume()) {
        m_filter.prepare(device, geometry, kernel, slab.box.size, m_image.resize(device, m_count));
    }

    /// `padded` holds a first guess.
    template <class IsUnknown>
    void complete(Device& device, T* padded, const Index3& size, double balance, IsUnknown isUnknown) {
        const Region box = m_slab.box;
        const int axis = m_slab.axis;
        const Index seam = m_slab.seam;
        const Index inner = m_inner[axis];
        T* values = m_values.resize(device, m_count);
        bool* isFree = m_isFree.resize(device, m_count);
        device.forEach(
            1, box.size, FALTUNG_LAMBDA(Index, Index3 at) {
                const auto along = [&](Index position) {
                    Index3 other = at;
                    other[axis] = position;
                    return padded[size.offsetOf(placeOf(box, other, size))];
                };
                T value = along(at[axis]);
                if (at[axis] < seam) {
                    const T last = along(box.size[axis] - 1);
                    value = last + (along(seam) - last) * (T(at[axis] + 1) / T(seam + 1));
                }
                values[box.size.offsetOf(at)] = value;
                isFree[box.size.offsetOf(at)] = at[axis] < seam || isUnknown(placeOf(box, at, size));
            });
        descend(device, balance);
        device.forEach(
            1, box.size, FALTUNG_LAMBDA(Index, Index3 at) {
                const Index3 place = placeOf(box, at, size);
                if (seam == 0 || place[axis] >= inner) {
                    padded[size.offsetOf(place)] = values[box.size.offsetOf(at)];
                }
            });
    }

    void descend(Device& device, double balance) {
        const Index count = m_count;
        T* values = m_values.data();
        T* gradient = m_gradient.resize(device, count);
        T* direction = m_direction.resize(device, count);
        const bool* isFree = m_isFree.data();
        const T* image = m_image.data();
        misfit(device, values, balance);
        forEachIndex(
            device, count,
            FALTUNG_LAMBDA(Index i) { direction[i] = gradient[i] = isFree[i] ? image[i] : 0; });
        double slope = dot(device, gradient, gradient);
        const double negligible = 1e-10 * slope;
        for (int step = 0; step < WienerLayout::completionSteps && slope > negligible; ++step) {
            misfit(device, direction, balance);
            const double curvature = dot(device, direction, image);
            if (!(curvature > 0)) {
                break;
            }
            const auto stride = static_cast<T>(slope / curvature);
            forEachIndex(
                device, count, FALTUNG_LAMBDA(Index i) {
                    values[i] -= stride * direction[i];
                    gradient[i] -= isFree[i] ? stride * image[i] : 0;
                });
            const double before = std::exchange(slope, dot(device, gradient, gradient));
            const auto turn = static_cast<T>(slope / before);
            forEachIndex(
                device, count, FALTUNG_LAMBDA(Index i) { direction[i] = gradient[i] + turn * direction[i]; });
        }
    }

    double dot(Device& device, const T* a, const T* b) {
        return sumOver(device, m_sums, m_count, FALTUNG_LAMBDA(Index i) { return double(a[i]) * b[i]; });
    }

    static FALTUNG_HD Index3 placeOf(const Region& box, const Index3& at, const Index3& size) {
        const Index3 place = box.first + at;
        return {{modulo(place[0], size[0]), modulo(place[1], size[1]), modulo(place[2], size[2])}};
    }

private:
    void misfit(Device& device, const T* values, double balance) {
        Complex<T>* bins = m_bins.resize(device, halved(m_slab.box.size).volume());
        device.forward(m_slab.box.size, 1, values, bins);
        m_filter.misfit(device, bins, balance, bins, m_image.data());
    }

    WienerLayout::Slab m_slab;
    Index3 m_inner;
    Index m_count;
    WienerFilter<Device, T> m_filter;
    Buffer<T> m_values;
    Buffer<T> m_gradient;
    Buffer<T> m_direction;
    Buffer<T> m_image;
    Buffer<bool> m_isFree;
    Buffer<Complex<T>> m_bins;
    Buffer<double> m_sums;
};

} // namespace faltung
