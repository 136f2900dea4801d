#include "tests/support/arrays.h"

#include <cmath>

namespace faltung::test {

Field noise(const Extent& extent, Precision precision, std::mt19937& random) {
    Array values = Array::uninitialized(extent.shape(), Precision::Float64);
    std::uniform_real_distribution<double> uniform(-1, 1);
    std::ranges::generate(values.mutableValues<double>(), [&] { return uniform(random); });
    return {values.converted(precision), extent};
}

Index between(Index low, Index high, std::mt19937& random) {
    return std::uniform_int_distribution<Index>(low, high)(random);
}

double distance(const Array& a, const Array& b) {
    if (a.scalarCount() != b.scalarCount()) {
        return INFINITY;
    }
    double sum = 0;
    for (Index i = 0; i < a.scalarCount(); ++i) {
        if (std::isnan(a.at(i)) != std::isnan(b.at(i))) {
            return INFINITY;
        }
        sum += std::isnan(b.at(i)) || a.at(i) == b.at(i) ? 0 : std::pow(a.at(i) - b.at(i), 2);
    }
    return std::sqrt(sum);
}

double norm1(const Array& array) {
    double sum = 0;
    for (const double value : array.toVector()) {
        sum += std::isfinite(value) ? std::abs(value) : 0;
    }
    return sum;
}

double norm2(const Array& array) {
    double sum = 0;
    for (const double value : array.toVector()) {
        sum += std::isfinite(value) ? value * value : 0;
    }
    return std::sqrt(sum);
}

} // namespace faltung::test
