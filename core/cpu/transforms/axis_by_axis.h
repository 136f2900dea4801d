#pragma once

#include "core/cpu/transforms/columns.h"

namespace faltung {

/// A real transform of two or three axes, from FFTW's transforms of one.
template <class T>
class AxisByAxis {
public:
    static bool suits(const Index3& size) {
        const Index longestColumn = greater(size[0], size[1]);
        return size.volume() >= 1 << 17 && size[2] >= 32 && longestColumn >= 32 && longestColumn <= 1 << 16;
    }

    explicit AxisByAxis(const PlanKey& key)
        : m_key(key), m_bins(halved(key.size)), m_row(rowPlanOf(key)),
          m_columns{{key.size[0], key.isForward}, {key.size[1], key.isForward}} {}

    void run(T* real, Complex<T>* half) const {
        if (m_key.isForward) {
            runRows(real, half);
        }
        if (m_bins[1] > 1) {
            m_columns[1].run(half, m_key.planes * m_bins[0], m_bins[2]);
        }
        if (m_bins[0] > 1) {
            m_columns[0].run(half, m_key.planes, m_bins[1] * m_bins[2]);
        }
        if (!m_key.isForward) {
            runRows(real, half);
        }
    }

private:
    static FftwPlan<T> rowPlanOf(const PlanKey& key) {
        const Lines<T> lines(halved(key.size)[2], 2);
        return {{{{1, 1, key.size[2]}}, 1, key.precision, key.isForward}, 1, lines.reals(0), lines[1]};
    }

    void runRows(T* real, Complex<T>* half) const {
        const Index length = m_key.size[2];
        const Index bins = m_bins[2];
        parallelFor(m_key.planes * m_bins[0] * m_bins[1], divideUp(1 << 15, length),
                    [&](Index begin, Index end) {
                        const Lines<T> lines(bins, 2);
                        for (Index row = begin; row < end; ++row) {
                            if (m_key.isForward) {
                                std::copy_n(real + row * length, length, lines.reals(0));
                                m_row.run(lines.reals(0), lines[1]);
                                std::copy_n(lines[1], bins, half + row * bins);
                            } else {
                                std::copy_n(half + row * bins, bins, lines[1]);
                                m_row.run(lines.reals(0), lines[1]);
                                std::copy_n(lines.reals(0), length, real + row * length);
                            }
                        }
                    });
    }

    PlanKey m_key;
    Index3 m_bins;
    FftwPlan<T> m_row;
    Columns<T> m_columns[2];
};

} // namespace faltung
