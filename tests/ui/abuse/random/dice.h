#pragma once

#include "tests/support/arrays.h"

#include <QRect>

namespace faltung::test {

class Dice {
public:
    explicit Dice(unsigned seed) : m_random(seed) {}

    int below(Index count) { return static_cast<int>(between(0, count - 1, m_random)); }
    bool oneIn(int count) { return below(count) == 0; }
    QPoint within(const QRect& box) {
        return box.topLeft() + QPoint{below(std::max(box.width(), 1)), below(std::max(box.height(), 1))};
    }

    template <class List>
    auto oneOf(const List& list) {
        return list[below(std::ssize(list))];
    }

    Array noiseOf(const Shape& shape) {
        return noise(Extent::of(shape), Precision::Float32, m_random).values;
    }

private:
    std::mt19937 m_random;
};

} // namespace faltung::test
