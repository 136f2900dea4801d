#include "core/layout/model/memory/lattice.h"

#include "core/layout/fields.h"

#include <functional>
#include <numeric>

namespace faltung::layout {
namespace {

/// Finds digits, each within its bounds, whose sum weighted by the steps falls in a range. It fixes the digit
/// with the largest step first, so nested axes leave at most three candidates on each level.
class DigitSearch {
public:
    void add(Index step, Index low, Index high) { m_axes.push_back({step, low, high, m_axes.size()}); }

    /// Calls `accept(digits)` on solutions until it returns true.
    Overlap::Answer run(Index low, Index high, Index budget,
                        const std::function<bool(const Shape&)>& accept) {
        std::ranges::sort(m_axes, std::greater{}, &Axis::step);
        for (std::size_t level = m_axes.size() - 1; level > 0; --level) {
            const Axis& inner = m_axes[level];
            m_axes[level - 1].restLow = inner.restLow + inner.low * inner.step;
            m_axes[level - 1].restHigh = inner.restHigh + inner.high * inner.step;
        }
        m_digits.resize(m_axes.size());
        m_budget = budget;
        if (descend(0, low, high, accept)) {
            return Overlap::Answer::Yes;
        }
        return m_budget > 0 ? Overlap::Answer::No : Overlap::Answer::Undecided;
    }

private:
    struct Axis {
        Index step;
        Index low;
        Index high;
        std::size_t position;
        /// The least and the most that the axes with smaller steps can add.
        Index restLow = 0;
        Index restHigh = 0;
    };

    static Index floorDivide(Index value, Index divisor) {
        return (value - modulo(value, divisor)) / divisor;
    }

    bool descend(std::size_t level, Index low, Index high, const std::function<bool(const Shape&)>& accept) {
        if (level == m_axes.size()) {
            return low <= 0 && high >= 0 && accept(m_digits);
        }
        const Axis& axis = m_axes[level];
        Index first = axis.low;
        Index last = axis.high;
        if (axis.step > 0) {
            first = std::max(first, -floorDivide(axis.restHigh - low, axis.step));
            last = std::min(last, floorDivide(high - axis.restLow, axis.step));
        }
        for (Index digit = first; digit <= last && --m_budget > 0; ++digit) {
            m_digits[axis.position] = digit;
            if (descend(level + 1, low - digit * axis.step, high - digit * axis.step, accept)) {
                return true;
            }
        }
        return false;
    }

    std::vector<Axis> m_axes;
    Shape m_digits;
    Index m_budget = 0;
};

/// About a millisecond.
constexpr Index searchBudget = 50000;

Overlap overlapFromDifference(const Shape& difference) {
    Overlap overlap{Overlap::Answer::Yes};
    for (const Index digit : difference) {
        overlap.first.push_back(std::max<Index>(-digit, 0));
        overlap.second.push_back(std::max<Index>(digit, 0));
    }
    if (overlap.second < overlap.first) {
        std::swap(overlap.first, overlap.second);
    }
    return overlap;
}

/// Two axes first meet at the least common multiple of their steps.
Overlap findOverlapOfTwoAxes(const Lattice& lattice) {
    const auto& [counts, steps] = lattice;
    for (std::size_t a = counts.size(); a-- > 0;) {
        Shape difference(counts.size(), 0);
        if (steps[a] == 0 && counts[a] > 1) {
            difference[a] = 1;
            return overlapFromDifference(difference);
        }
        for (std::size_t b = a + 1; b < counts.size() && steps[a] > 0; ++b) {
            const Index divisor = std::gcd(steps[a], steps[b]);
            if (steps[b] / divisor < counts[a] && steps[a] / divisor < counts[b]) {
                difference[a] = steps[b] / divisor;
                difference[b] = -steps[a] / divisor;
                return overlapFromDifference(difference);
            }
        }
    }
    return {};
}

Lattice inBytes(const FftPlan& plan, Side side) {
    Lattice lattice = latticeOf(plan, side, true);
    for (Index& step : lattice.steps) {
        step *= plan.elementOn(side).bytes();
    }
    return lattice;
}

} // namespace

Index volumeOf(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies{});
}

Lattice denseLattice(const Shape& counts) {
    Lattice lattice{counts, Shape(counts.size(), 1)};
    for (std::size_t axis = counts.size() - 1; axis > 0; --axis) {
        lattice.steps[axis - 1] = lattice.steps[axis] * counts[axis];
    }
    return lattice;
}

Index offsetOf(const Lattice& lattice, const Shape& index) {
    return std::inner_product(index.begin(), index.end(), lattice.steps.begin(), Index{0});
}

Index spanOf(const Lattice& lattice) {
    Index span = 1;
    for (std::size_t axis = 0; axis < lattice.counts.size(); ++axis) {
        span += (lattice.counts[axis] - 1) * lattice.steps[axis];
    }
    return span;
}

Shape signalShape(const Lattice& lattice) {
    return {lattice.counts.begin() + 1, lattice.counts.end()};
}

std::vector<Shape> indicesAt(const Lattice& lattice, Index offset, std::size_t most) {
    DigitSearch search;
    for (std::size_t axis = 0; axis < lattice.counts.size(); ++axis) {
        search.add(lattice.steps[axis], 0, lattice.counts[axis] - 1);
    }
    std::vector<Shape> found;
    search.run(offset, offset, searchBudget / 10, [&](const Shape& index) {
        found.push_back(index);
        return found.size() == most;
    });
    return found;
}

Overlap findOverlap(const Lattice& lattice) {
    Overlap overlap = findOverlapOfTwoAxes(lattice);
    if (overlap || std::ranges::count_if(lattice.counts, [](Index count) { return count > 1; }) <= 2) {
        return overlap;
    }
    DigitSearch search;
    for (std::size_t axis = 0; axis < lattice.counts.size(); ++axis) {
        search.add(lattice.steps[axis], 1 - lattice.counts[axis], lattice.counts[axis] - 1);
    }
    const Overlap::Answer answer = search.run(0, 0, searchBudget, [&](const Shape& difference) {
        overlap = overlapFromDifference(difference);
        return overlap.first != overlap.second;
    });
    return answer == Overlap::Answer::Yes ? overlap : Overlap{answer};
}

Overlap::Answer intersect(const PlacedLattice& a, const PlacedLattice& b) {
    DigitSearch search;
    for (std::size_t axis = 0; axis < a.lattice.counts.size(); ++axis) {
        search.add(a.lattice.steps[axis] * a.bytes, 0, a.lattice.counts[axis] - 1);
    }
    for (std::size_t axis = 0; axis < b.lattice.counts.size(); ++axis) {
        search.add(b.lattice.steps[axis] * b.bytes, 1 - b.lattice.counts[axis], 0);
    }
    const Index apart = b.startByte - a.startByte;
    return search.run(apart - a.bytes + 1, apart + b.bytes - 1, searchBudget,
                      [](const Shape&) { return true; });
}

bool isSafeInPlace(const FftPlan& plan) {
    const Lattice input = inBytes(plan, Side::Input);
    const Lattice output = inBytes(plan, Side::Output);
    const std::size_t last = input.counts.size() - 1;
    for (std::size_t axis = 0; axis < last; ++axis) {
        if (input.counts[axis] > 1 && input.steps[axis] != output.steps[axis]) {
            return false;
        }
    }

    // All that either side touches of a row, in bytes, must belong to that row alone.
    Lattice owned = input;
    if (input.steps[last] == output.steps[last]) {
        owned.counts[last] = plan.n.back();
        owned.counts.push_back(2 * bytesOf(plan.precision()));
        owned.steps.push_back(1);
        if (!findOverlap(owned)) {
            return true;
        }
        owned = input;
    }
    const auto rowBytes = [&](const Lattice& lattice, Side side) {
        return (lattice.counts[last] - 1) * lattice.steps[last] + plan.elementOn(side).bytes();
    };
    owned.counts[last] = std::max(rowBytes(input, Side::Input), rowBytes(output, Side::Output));
    owned.steps[last] = 1;
    return !findOverlap(owned);
}

std::optional<std::size_t> crampedAxis(const FftPlan& plan) {
    const Side realSide = plan.isFromReal() ? Side::Input : Side::Output;
    const Lattice real = latticeOf(plan, realSide, true);
    const Lattice needed = latticeOf({plan.type, plan.n, plan.batch}, realSide, true);
    for (std::size_t axis = real.steps.size() - 1; plan.isReal() && axis-- > 0;) {
        if (real.counts[axis] > 1 && real.steps[axis] < needed.steps[axis] && real.steps.back() == 1) {
            return axis;
        }
    }
    return std::nullopt;
}

bool racesInPlace(const FftPlan& plan) {
    return !isSafeInPlace(plan) && (plan.batch > 1 || crampedAxis(plan));
}

std::optional<Embedding> embeddingOf(const Lattice& lattice) {
    Shape embed = signalShape(lattice);
    for (std::size_t axis = 1; axis < embed.size(); ++axis) {
        if (lattice.steps[axis] % lattice.steps[axis + 1] != 0) {
            return std::nullopt;
        }
        embed[axis] = lattice.steps[axis] / lattice.steps[axis + 1];
    }
    // cuFFT ignores the first entry. For one axis, its readers expect the room that each signal has.
    if (embed.size() == 1 && lattice.steps.back() == 1) {
        embed[0] = std::max(embed[0], lattice.steps.front());
    }
    return Embedding{embed, lattice.steps.back(), lattice.steps.front()};
}

Embedding packedEmbedding(const FftPlan& plan, Side side, bool isInPlace) {
    return *embeddingOf(latticeOf({plan.type, plan.n, plan.batch}, side, isInPlace));
}

Index embeddedDistance(const FftPlan& plan, Side side) {
    const Index step = latticeOf(plan, side, false).steps[1];
    const Index count = std::max(plan.on(side).embed->front(), plan.shapeOn(side).front());
    return std::min(count, largestSize / step) * step;
}

bool canMake(Planner planner, const FftPlan& plan) {
    return planner == Planner::PlanMany ||
           (!plan.input.embed && !plan.output.embed && plan.rank() == static_cast<int>(planner) + 1 &&
            (plan.batch == 1 || planner == Planner::Plan1d));
}

} // namespace faltung::layout
