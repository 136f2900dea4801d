#pragma once

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cpu/fftw_plan.h"

#include <optional>

namespace faltung {

/// A real transform of two or three axes from FFTW's transforms of one. Columns are copied out a few at a
/// time, which for arrays beyond the cache is two to three times as fast as FFTW's estimated plan.
template <class T>
class AxisByAxis {
public:
    static bool suits(const Index3& size) {
        const Index longestColumn = greater(size[0], size[1]);
        return size.volume() >= 1 << 19 && size[2] >= 32 && longestColumn >= 32 && longestColumn <= 1 << 16;
    }

    explicit AxisByAxis(const PlanKey& key) : m_key(key), m_bins(halved(key.size)) {
        const Lines row(m_bins[2], 2);
        m_row.emplace(PlanKey{{{1, 1, key.size[2]}}, 1, key.precision, key.isForward}, 1, row.reals(0),
                      row[1]);
        for (int axis = 0; axis < 2; ++axis) {
            const Lines column(key.size[axis], 2);
            m_columns[axis].emplace(key.size[axis], key.isForward, column[1], column[0]);
        }
    }

    void run(T* real, Complex<T>* half) const {
        if (m_key.isForward) {
            runRows(real, half);
        }
        runColumns(1, m_bins[2], half);
        runColumns(0, m_bins[1] * m_bins[2], half);
        if (!m_key.isForward) {
            runRows(real, half);
        }
    }

private:
    static constexpr Index binsPerCacheLine = 64 / sizeof(Complex<T>);
    static constexpr Index columnsAtOnce = 2 * binsPerCacheLine;

    /// Aligned lines, an odd number of cache lines apart so that they do not evict each other.
    class Lines {
    public:
        Lines(Index length, Index count)
            : m_pitch((divideUp(length, binsPerCacheLine) | 1) * binsPerCacheLine),
              m_memory(allocateHost(m_pitch * count * Index{sizeof(Complex<T>)})) {}

        Complex<T>* operator[](Index line) const {
            return static_cast<Complex<T>*>(m_memory.get()) + line * m_pitch;
        }
        T* reals(Index line) const { return &(*this)[line]->re; }

    private:
        Index m_pitch;
        std::shared_ptr<void> m_memory;
    };

    void runRows(T* real, Complex<T>* half) const {
        const Index length = m_key.size[2];
        const Index bins = m_bins[2];
        parallelFor(m_key.planes * m_bins[0] * m_bins[1], divideUp(1 << 15, length),
                    [&](Index begin, Index end) {
                        const Lines lines(bins, 2);
                        for (Index row = begin; row < end; ++row) {
                            if (m_key.isForward) {
                                std::copy_n(real + row * length, length, lines.reals(0));
                                m_row->run(lines.reals(0), lines[1]);
                                std::copy_n(lines[1], bins, half + row * bins);
                            } else {
                                std::copy_n(half + row * bins, bins, lines[1]);
                                m_row->run(lines.reals(0), lines[1]);
                                std::copy_n(lines.reals(0), length, real + row * length);
                            }
                        }
                    });
    }

    /// Along `axis`, whose neighbours lie `stride` apart.
    void runColumns(int axis, Index stride, Complex<T>* half) const {
        const Index length = m_bins[axis];
        const Index groups = divideUp(stride, columnsAtOnce);
        const Index slabs = length == 1 ? 0 : m_key.planes * m_bins.volume() / (length * stride);
        parallelFor(slabs * groups, divideUp(1 << 12, length), [&](Index begin, Index end) {
            const Lines lines(length, columnsAtOnce + 1);
            for (Index group = begin; group < end; ++group) {
                const Index first = group % groups * columnsAtOnce;
                const Index width = lesser(columnsAtOnce, stride - first);
                Complex<T>* corner = half + group / groups * length * stride + first;
                forEachBin(corner, length, stride, width,
                           [&](auto& bin, Index x, Index y) { lines[x + 1][y] = bin; });
                for (Index x = 0; x < width; ++x) {
                    m_columns[axis]->run(lines[x + 1], lines[x]);
                }
                forEachBin(corner, length, stride, width,
                           [&](auto& bin, Index x, Index y) { bin = lines[x][y]; });
            }
        });
    }

    /// The processor does not foresee steps as long as a row, so they are prefetched.
    template <class Body>
    static void forEachBin(Complex<T>* corner, Index length, Index stride, Index width, Body body) {
        for (Index y = 0; y < length; ++y) {
            const Complex<T>* later = corner + lesser(y + 12, length - 1) * stride;
            for (const Index x : {Index{0}, width / 2, width - 1}) {
                __builtin_prefetch(later + x);
            }
            for (Index x = 0; x < width; ++x) {
                body(corner[y * stride + x], x, y);
            }
        }
    }

    PlanKey m_key;
    Index3 m_bins;
    std::optional<FftwPlan<T>> m_row;
    std::optional<FftwPlan<T>> m_columns[2];
};

} // namespace faltung
