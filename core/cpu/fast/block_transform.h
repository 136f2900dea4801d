#pragma once

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cpu/fast/block_window.h"
#include "core/cpu/fast/cpu_plan.h"
#include "core/engine/blocks/roots.h"

#include <atomic>

namespace faltung::cpu {

/// Takes one block through the stages, depth first, so that each remainder is finished in whichever cache
/// it has come to fit. It may be used from several threads at once.
template <class T>
class BlockTransform {
public:
    explicit BlockTransform(const Plan& plan)
        : m_stages(stagesFor<T>(plan.vectors)), m_radices(plan.radices), m_points(plan.blocking.points),
          m_leafStage(static_cast<int>(m_radices.size()) - 2) {
        for (int stage = 0; stage < std::ssize(m_radices); ++stage) {
            m_roots.push_back(allocateHost(fft::remaindersAt(m_radices, stage) * Index{sizeof(Root)}));
            fft::fillRoots(m_radices, stage, rootsAt(stage));
        }
        const int lanes = m_stages.lanes;
        parallelFor(m_points / lanes / lanes, 1 << 12, [&](Index begin, Index end) {
            m_stages.regroup(rootsAt(m_leafStage + 1) + begin * lanes, (end - begin) * lanes);
        });
    }

    /// Turns the taps in `window` into `gains`.
    void makeGains(const BlockWindow<T>& window, Complex<T>* gains) const {
        const Task task{gains, nullptr, m_points >= 4 * grain};
        read(window, task);
        descend(task, 0, 0, m_points);
    }

    /// Convolves the block with zeros in its gaps, and tells whether it had any.
    bool filter(const BlockWindow<T>& window, const Complex<T>* gains, Complex<T>* work,
                bool isShared) const {
        const Task task{work, gains, isShared};
        const bool hasGaps = read(window, task);
        descend(task, 0, 0, m_points);
        write(window, task);
        return hasGaps;
    }

private:
    using Root = fft::Root<T>;

    struct Task {
        Complex<T>* points;
        /// Null while they are being made.
        const Complex<T>* gains;
        bool isShared;
    };

    /// The first stage works on rows this long, which stay in the nearest cache. They are no power of two
    /// apart, which would put them all into the same few sets.
    static constexpr Index rowLength = 1984 / sizeof(T);
    /// The fewest points that are worth handing to another thread.
    static constexpr Index grain = 1 << 13;

    Root* rootsAt(int stage) const { return static_cast<Root*>(m_roots[stage].get()); }

    template <class Body>
    static void forRanges(const Task& task, Index count, Index pointsEach, Body body) {
        if (task.isShared && count * pointsEach >= 2 * grain) {
            parallelFor(count, divideUp(grain, pointsEach), body);
        } else {
            body(0, count);
        }
    }

    /// Calls `body(first, count, rows)` for runs of the first stage's butterflies.
    template <class Body>
    void forEachRun(const Task& task, Body body) const {
        const Index stride = m_points / m_radices[0];
        forRanges(task, divideUp(stride, rowLength), rowLength * m_radices[0], [&](Index begin, Index end) {
            alignas(64) T rows[2 * largestRadix * rowLength];
            for (Index run = begin; run < end; ++run) {
                body(run * rowLength, lesser(rowLength, stride - run * rowLength), rows);
            }
        });
    }

    bool read(const BlockWindow<T>& window, const Task& task) const {
        const int radix = m_radices[0];
        const Index stride = m_points / radix;
        std::atomic<bool> hasGaps = false;
        forEachRun(task, [&](Index first, Index count, T* rows) {
            for (int row = 0; row < 2 * radix; ++row) {
                window.read(first + row * stride, count, rows + row * count);
            }
            if (m_stages.clearGaps(rows, 2 * radix * count)) {
                hasGaps = true;
            }
            m_stages.splitFromRows(radix, *rootsAt(0), task.points + first, stride, count, rows);
        });
        return hasGaps;
    }

    void write(const BlockWindow<T>& window, const Task& task) const {
        const int radix = m_radices[0];
        const Index stride = m_points / radix;
        forEachRun(task, [&](Index first, Index count, T* rows) {
            m_stages.mergeIntoRows(radix, *rootsAt(0), task.points + first, stride, count, rows);
            for (int row = 0; row < 2 * radix; ++row) {
                window.write(first + row * stride, count, rows + row * count);
            }
        });
    }

    /// Finishes the parts of a remainder of `length` points, which its own stage has split already.
    void descend(const Task& task, int stage, Index remainder, Index length) const {
        const int radix = m_radices[stage];
        const Index partLength = length / radix;
        if (stage + 1 == m_leafStage) {
            const typename Stages<T>::Leaves leaves{task.points + remainder * length, radix,
                                                    rootsAt(m_leafStage) + remainder * radix,
                                                    rootsAt(m_leafStage + 1) + remainder * radix * leafRadix};
            task.gains ? m_stages.filter(leaves, task.gains + remainder * length)
                       : m_stages.makeGains(leaves, inverseScale<T>(lineOf(m_points)));
            return;
        }
        forRanges(task, radix, partLength, [&](Index begin, Index end) {
            for (Index part = remainder * radix + begin; part < remainder * radix + end; ++part) {
                // Once there are parts for every thread, sharing one would only move it between their caches.
                const Task next{task.points, task.gains,
                                task.isShared && m_points / partLength < 4 * threadCount()};
                runPass(m_stages.split, next, stage + 1, part, partLength);
                descend(next, stage + 1, part, partLength);
                if (task.gains) {
                    runPass(m_stages.merge, next, stage + 1, part, partLength);
                }
            }
        });
    }

    void runPass(typename Stages<T>::Pass pass, const Task& task, int stage, Index remainder,
                 Index length) const {
        const int radix = m_radices[stage];
        const Index stride = length / radix;
        const int lanes = m_stages.lanes;
        forRanges(task, stride / lanes, lanes * radix, [&](Index begin, Index end) {
            pass(radix, rootsAt(stage)[remainder], task.points + remainder * length + begin * lanes, stride,
                 (end - begin) * lanes);
        });
    }

    const Stages<T>& m_stages;
    std::vector<int> m_radices;
    Index m_points;
    int m_leafStage;
    std::vector<std::shared_ptr<void>> m_roots;
};

} // namespace faltung::cpu
