#include "core/layout/diagnose/samples.h"

#include <cstring>
#include <fmt/ranges.h>

namespace faltung::layout::diagnosis {

namespace {

constexpr std::size_t strongestCount = 12;

Index3 onThreeAxes(const Shape& shape) {
    Index3 size{{1, 1, 1}};
    for (Index axis = 0; axis < std::ssize(shape); ++axis) {
        size[static_cast<int>(greater<Index>(axis + 3 - std::ssize(shape), 0))] *= shape[axis];
    }
    return size;
}

} // namespace

Samples::Samples(Array array) : m_array(std::move(array)), m_size(onThreeAxes(m_array.shape())) {
    const auto isStronger = [this](Index a, Index b) {
        return magnitude((*this)[a]) > magnitude((*this)[b]);
    };
    const double share = 1.0 / static_cast<double>(greater<Index>(count(), 1));
    double weakestKept = 0;
    Complex mean;
    for (Index i = 0; i < count(); ++i) {
        const Complex value = (*this)[i];
        if (!isFinite(value)) {
            continue;
        }
        mean += value * share;
        if (magnitude(value) > weakestKept) {
            m_strongest.insert(std::ranges::upper_bound(m_strongest, i, isStronger), i);
            if (m_strongest.size() > strongestCount) {
                m_strongest.pop_back();
                weakestKept = magnitude((*this)[m_strongest.back()]);
            }
        }
    }
    m_peak = m_strongest.empty() ? 0 : magnitude((*this)[m_strongest.front()]);
    for (Index i = 0; i < count(); ++i) {
        if (const Complex value = (*this)[i]; isFinite(value)) {
            m_spread += magnitude(value - mean) * share;
        }
    }
}

bool Samples::contains(const Index3& position) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (position[axis] < 0 || position[axis] >= m_size[axis]) {
            return false;
        }
    }
    return true;
}

Array reinterpreted(const Array& array, Precision precision, Domain domain) {
    const Index elementBytes = bytesOf(precision) * (domain == Domain::Complex ? 2 : 1);
    Array result = Array::uninitialized({array.bytes() / elementBytes}, precision, domain);
    std::memcpy(result.mutableData(), array.data(), result.bytes());
    return result;
}

std::string formatPosition(const Index3& position, int rank) {
    return rank == 1 ? fmt::format("{}", position[2])
                     : fmt::format("({})", fmt::join(lastAxes(position, rank), ", "));
}

} // namespace faltung::layout::diagnosis
