#include "core/layout/source/sweeps.h"

#include "core/layout/fields.h"
#include "core/layout/model/memory/lattice.h"

namespace faltung::layout::source {

namespace {

/// Without the axes of one element, the longest step first.
Lattice inMemoryOrder(const Lattice& lattice) {
    std::vector<std::pair<Index, Index>> axes;
    for (std::size_t axis = 0; axis < lattice.counts.size(); ++axis) {
        if (lattice.counts[axis] > 1) {
            axes.emplace_back(lattice.steps[axis], lattice.counts[axis]);
        }
    }
    std::ranges::sort(axes, std::greater());
    Lattice sorted;
    for (const auto& [step, count] : axes) {
        sorted.counts.push_back(count);
        sorted.steps.push_back(step);
    }
    return sorted;
}

Spacing spacingAlong(const Lattice& lattice) {
    const Shape& steps = lattice.steps;
    const auto stepOn = [&](std::size_t axis, bool isThere) {
        return isThere && lattice.counts[axis] > 1 && steps[axis] > 0 ? std::optional(steps[axis])
                                                                      : std::nullopt;
    };
    return {.pitch = stepOn(steps.size() - 2, steps.size() > 2),
            .dist = stepOn(0, true),
            .stride = stepOn(steps.size() - 1, true),
            .planePitch = stepOn(1, steps.size() > 3)};
}

/// Spreads the loops over the axes of `counts`. One loop may run through several, as the rows of a batch.
std::optional<Lattice> spread(const Lattice& seen, const Shape& counts) {
    Lattice lattice{counts, Shape(counts.size(), 1)};
    std::size_t loop = seen.counts.size() - 1;
    Index left = seen.counts[loop];
    Index step = 1;
    // The innermost loop may take in the padding of its row.
    if (loop > 0 && left > counts.back() && seen.counts[loop - 1] % counts[counts.size() - 2] == 0 &&
        left % (counts.back() * counts[counts.size() - 2]) != 0) {
        left = counts.back();
    }
    for (std::size_t axis = counts.size(); axis-- > 0;) {
        if (left == 1 && loop > 0 && counts[axis] > 1) {
            left = seen.counts[--loop];
            step = seen.steps[loop];
        }
        if (left % counts[axis] != 0) {
            return std::nullopt;
        }
        lattice.steps[axis] = step;
        left /= counts[axis];
        step *= counts[axis];
    }
    return left == 1 && loop == 0 ? std::optional(lattice) : std::nullopt;
}

} // namespace

Lattice latticeOf(const std::vector<Axis>& axes, Index elementBytes) {
    Lattice lattice;
    for (Axis axis : axes) {
        if (axis.stepBytes == 1 && axis.count % elementBytes == 0) {
            axis = {axis.count / elementBytes, elementBytes};
        }
        if (axis.stepBytes % elementBytes != 0 ||
            axis.count > largestSize / 64 / greater<Index>(axis.stepBytes, 1)) {
            return {};
        }
        lattice.counts.push_back(axis.count);
        lattice.steps.push_back(axis.stepBytes / elementBytes);
    }
    return inMemoryOrder(lattice);
}

std::optional<Index> contiguousBytes(const std::vector<Axis>& axes, Index elementBytes) {
    std::optional<Index> bytes = elementBytes;
    for (auto axis = axes.rbegin(); axis != axes.rend() && bytes; ++axis) {
        bytes = axis->stepBytes == bytes ? checkedProduct(*bytes, axis->count) : std::nullopt;
    }
    return axes.empty() || bytes > largestSize / 64 ? std::nullopt : bytes;
}

Spacing spacingOf(const Lattice& seen, const Shape& counts, const Lattice& planned) {
    if (counts == planned.counts && seen == inMemoryOrder(planned)) {
        return spacingAlong(planned);
    }
    if (seen.steps.empty() || seen.steps.back() != 1) {
        return {};
    }
    // One run through memory that the plan fills too, in an order of its own, says nothing against it.
    if (seen.counts.size() == 1 && spanOf(planned) <= seen.counts.front() &&
        spacingAlong(planned) != spacingAlong(denseLattice(planned.counts))) {
        return {};
    }
    const auto lattice = spread(seen, counts);
    return lattice ? spacingAlong(*lattice) : Spacing{};
}

std::optional<Shape> countsOf(const Lattice& seen, const Lattice& planned) {
    if (seen == inMemoryOrder(planned) && seen.counts.size() > 1) {
        return planned.counts;
    }
    Shape counts = seen.counts;
    if (planned.counts.front() == 1) {
        counts.insert(counts.begin(), 1);
    }
    const bool isComparable = seen.counts.size() > 1 && seen.steps.back() == 1 && planned.steps.back() == 1;
    return isComparable && std::ranges::is_permutation(counts, planned.counts) ? std::optional(counts)
                                                                               : std::nullopt;
}

} // namespace faltung::layout::source
