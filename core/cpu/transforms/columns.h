#pragma once

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cpu/transforms/fftw_plan.h"

namespace faltung {

template <class T>
constexpr Index binsPerCacheLine = 64 / sizeof(Complex<T>);

/// Aligned lines, an odd number of cache lines apart so that they do not evict each other.
template <class T>
class Lines {
public:
    Lines(Index length, Index count)
        : m_pitch((divideUp(length, binsPerCacheLine<T>) | 1) * binsPerCacheLine<T>),
          m_memory(allocateHost(m_pitch * count * Index{sizeof(Complex<T>)})) {}

    Complex<T>* operator[](Index line) const {
        return static_cast<Complex<T>*>(m_memory.get()) + line * m_pitch;
    }
    T* reals(Index line) const { return &(*this)[line]->re; }

private:
    Index m_pitch;
    std::shared_ptr<void> m_memory;
};

/// Complex transforms down the columns of a matrix. They are copied out a few at a time, which beyond the
/// cache is two to three times as fast as FFTW's estimated plan.
template <class T>
class Columns {
public:
    Columns(Index length, bool isForward) : m_length(length), m_plan(planOf(length, isForward)) {}

    /// In place, on `matrices` that follow each other and have `width` columns.
    void run(Complex<T>* values, Index matrices, Index width) const {
        forEachGroup(values, matrices, width, [&](const Group& group, const Lines<T>& lines) {
            gather(group, lines);
            transform(group, lines);
            scatter(group, lines);
        });
    }

    /// Leaves the matrix as it is, and calls `take(column, bins)` for each column.
    template <class Take>
    void runFrom(Complex<T>* values, Index width, Take take) const {
        forEachGroup(values, 1, width, [&](const Group& group, const Lines<T>& lines) {
            gather(group, lines);
            transform(group, lines);
            for (Index x = 0; x < group.count; ++x) {
                take(group.first + x, lines[x]);
            }
        });
    }

    /// Fills the matrix with the transforms of what `give(column, bins)` writes for each column.
    template <class Give>
    void runInto(Complex<T>* values, Index width, Give give) const {
        forEachGroup(values, 1, width, [&](const Group& group, const Lines<T>& lines) {
            for (Index x = 0; x < group.count; ++x) {
                give(group.first + x, lines[x + 1]);
            }
            transform(group, lines);
            scatter(group, lines);
        });
    }

private:
    static constexpr Index columnsAtOnce = 2 * binsPerCacheLine<T>;

    /// Neighbouring columns. Each goes into the line after its own, and is transformed into its own.
    struct Group {
        Complex<T>* corner;
        Index width;
        Index first;
        Index count;
    };

    static FftwPlan<T> planOf(Index length, bool isForward) {
        const Lines<T> lines(length, 2);
        return {length, isForward, lines[1], lines[0]};
    }

    template <class Body>
    void forEachGroup(Complex<T>* values, Index matrices, Index width, Body body) const {
        const Index groups = divideUp(width, columnsAtOnce);
        parallelFor(matrices * groups, divideUp(1 << 12, m_length), [&](Index begin, Index end) {
            const Lines<T> lines(m_length, columnsAtOnce + 1);
            for (Index group = begin; group < end; ++group) {
                const Index first = group % groups * columnsAtOnce;
                body({values + group / groups * m_length * width + first, width, first,
                      lesser(columnsAtOnce, width - first)},
                     lines);
            }
        });
    }

    void gather(const Group& group, const Lines<T>& lines) const {
        forEachBin(group, [&](auto& bin, Index x, Index y) { lines[x + 1][y] = bin; });
    }

    void transform(const Group& group, const Lines<T>& lines) const {
        for (Index x = 0; x < group.count; ++x) {
            m_plan.run(lines[x + 1], lines[x]);
        }
    }

    void scatter(const Group& group, const Lines<T>& lines) const {
        forEachBin(group, [&](auto& bin, Index x, Index y) { bin = lines[x][y]; });
    }

    /// The processor does not foresee steps as long as a row, so they are prefetched.
    template <class Body>
    void forEachBin(const Group& group, Body body) const {
        const auto [corner, width, first, count] = group;
        const Index length = m_length;
        for (Index y = 0; y < length; ++y) {
            const Complex<T>* later = corner + lesser(y + 12, length - 1) * width;
            for (const Index x : {Index{0}, count / 2, count - 1}) {
                __builtin_prefetch(later + x);
            }
            for (Index x = 0; x < count; ++x) {
                body(corner[y * width + x], x, y);
            }
        }
    }

    Index m_length;
    FftwPlan<T> m_plan;
};

} // namespace faltung
