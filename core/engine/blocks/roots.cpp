#include "core/engine/blocks/roots.h"

#include "core/base/parallel.h"

#include <numeric>
#include <vector>

namespace faltung::fft {

namespace {

Complex<double> onCircle(double turns) {
    return {std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)};
}

/// The q of a remainder modulo x^s - exp(2πi(q + ¼) / remainders): the digits of its place, reversed.
Index frequencyAt(std::span<const int> radices, int stage, Index place) {
    Index frequency = 0;
    for (int earlier = stage - 1; earlier >= 0; --earlier) {
        frequency = frequency * radices[earlier] + place % radices[earlier];
        place /= radices[earlier];
    }
    return frequency;
}

template <class T>
Root<T> rounded(Complex<double> first) {
    const Complex<double> square = first * first;
    const Complex<double> fourth = square * square;
    return {{T(first.re), T(first.im)}, {T(fourth.re), T(fourth.im)}};
}

} // namespace

Index remaindersAt(std::span<const int> radices, int stage) {
    return std::accumulate(radices.begin(), radices.begin() + stage, Index{1}, std::multiplies{});
}

template <class T>
void fillRoots(std::span<const int> radices, int stage, Root<T>* roots) {
    const Index count = remaindersAt(radices, stage);
    const auto period = static_cast<double>(count * radices[stage]);
    // Every group of neighbours has the same angles between its roots, so one sine serves a whole group.
    const Index group = count / remaindersAt(radices, greater(stage - 2, 0));
    std::vector<Complex<double>> offsets(group);
    for (Index i = 0; i < group; ++i) {
        offsets[i] = onCircle(static_cast<double>(frequencyAt(radices, stage, i)) / period);
    }
    parallelFor(count / group, (1 << 14) / group, [&](Index begin, Index end) {
        for (Index first = begin * group; first < end * group; first += group) {
            const Complex<double> base =
                onCircle((static_cast<double>(frequencyAt(radices, stage, first)) + 0.25) / period);
            for (Index i = 0; i < group; ++i) {
                roots[first + i] = rounded<T>(base * offsets[i]);
            }
        }
    });
}

template void fillRoots(std::span<const int>, int, Root<float>*);
template void fillRoots(std::span<const int>, int, Root<double>*);

} // namespace faltung::fft
