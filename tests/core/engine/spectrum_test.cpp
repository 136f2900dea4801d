#include "core/engine/convolve.h"
#include "tests/support/arrays.h"
#include "tests/support/direct_sum.h"
#include "tests/support/engines.h"

#include <complex>
#include <numbers>

namespace faltung::test {

namespace {

using Spectrum = OnEachEngine;

/// The complex transform by its definition.
Array directTransform(const Field& signal) {
    const Index3 size = signal.extent.size;
    std::vector<double> parts;
    for (Index i = 0; i < signal.values.size(); ++i) {
        const Index3 bin = size.positionOf(i / signal.extent.channels);
        std::complex<double> sum;
        for (Index j = 0; j < size.volume(); ++j) {
            const Index3 at = size.positionOf(j);
            double turns = 0;
            for (int axis = 0; axis < 3; ++axis) {
                turns += double(bin[axis] * at[axis] % size[axis]) / double(size[axis]);
            }
            sum += signal.at(at, i % signal.extent.channels) * std::polar(1.0, -2 * std::numbers::pi * turns);
        }
        parts.insert(parts.end(), {sum.real(), sum.imag()});
    }
    return Array::of({std::ssize(parts)}, parts);
}

TEST_P(Spectrum, RebuiltFromItsHalfEqualsTheComplexTransformForEveryParity) {
    std::mt19937 random(3);
    for (int rank = 1; rank <= 3; ++rank) {
        for (int parities = 0; parities < 2 << rank; ++parities) {
            Shape shape;
            for (int axis = 0; axis < rank; ++axis) {
                shape.push_back(2 * between(1, 3, random) - (parities >> axis & 1));
            }
            const auto precision = static_cast<Precision>(parities >> rank);
            const Field signal = noise(Extent::of(shape, between(1, 2, random)), precision, random);
            const Array exact = directTransform(signal);
            EXPECT_LE(distance(spectrum(*engine, signal, {.isCentred = false}).values, exact),
                      epsilonOf(precision) * norm2(exact))
                << formatShape(shape);
            EXPECT_LE(
                distance(engine->fromHalfSpectrum(engine->halfSpectrum(signal), signal.extent.size).values,
                         signal.values),
                epsilonOf(precision) * norm2(signal.values));
        }
    }
}

TEST_P(Spectrum, MirrorsEveryAxis) {
    const Field squares = Field::of(Array::of({3, 4}, {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121}));
    const Array bins = spectrum(*engine, squares, {.isCentred = false}).values;
    EXPECT_NEAR(bins.at(2 * 7), 37.856, 1e-3);
    EXPECT_NEAR(bins.at(2 * 7 + 1), 10.144, 1e-3);
    EXPECT_NEAR(spectrum(*engine, squares, {.isCentred = true}).values.at(2 * 6), 506, 1e-9);
    EXPECT_NEAR(spectrum(*engine, squares, {.isHalf = true, .isCentred = true}).values.at(2 * 3), 506, 1e-9);
}

FALTUNG_ON_EACH_ENGINE(Spectrum);

} // namespace

} // namespace faltung::test
