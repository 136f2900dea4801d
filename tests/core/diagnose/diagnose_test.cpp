#include "core/layout/diagnose/diagnose.h"

#include "core/cpu/cpu_engine.h"
#include "tests/support/arrays.h"

#include <gmock/gmock.h>

// tests/app/test_diagnose.py makes every mistake with NumPy. These are the properties, on random shapes.
namespace faltung::layout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Diagnose : public testing::Test {
protected:
    std::vector<std::string> kinds(const Array& got, const Array& expected) {
        std::vector<std::string> found;
        for (const Finding& finding : diagnose(got, expected, *engine).findings) {
            found.push_back(finding.kind);
        }
        return found;
    }

    Array noise(const Shape& shape) {
        return test::noise(Extent::of(shape), Precision::Float64, random).values;
    }

    Shape anyShape() {
        Shape shape(test::between(1, 3, random));
        std::ranges::generate(shape, [&] { return test::between(5, 11, random); });
        return shape;
    }

    std::shared_ptr<Engine> engine = makeCpuEngine();
    std::mt19937 random{7};
};

TEST_F(Diagnose, FindsNothingInRounding) {
    for (int trial = 0; trial < 50; ++trial) {
        const Array array = noise(anyShape());
        EXPECT_THAT(kinds(array.converted(Precision::Float32), array), testing::IsEmpty());
    }
}

TEST_F(Diagnose, NeverExplainsUnrelatedOrSlightlyWrongArrays) {
    for (int trial = 0; trial < 25; ++trial) {
        const Array expected = noise(anyShape());
        EXPECT_THAT(kinds(noise(expected.shape()), expected), ElementsAre("unexplained"));
        EXPECT_THAT(kinds(noise(anyShape()), expected), ElementsAre("unexplained"));
        Array spoiled = expected;
        spoiled.mutableValues<double>()[test::between(0, expected.size() - 1, random)] += 0.01;
        EXPECT_THAT(kinds(spoiled, expected), ElementsAre("unexplained"));
    }
}

TEST_F(Diagnose, FindsAnyCircularShiftUnderAScale) {
    for (int trial = 0; trial < 30; ++trial) {
        const Field expected = Field::of(noise(anyShape()));
        const Index3& size = expected.extent.size;
        const Index3 shift = size.positionOf(test::between(1, size.volume() - 1, random));
        Array got = expected.values;
        for (Index i = 0; i < got.size(); ++i) {
            Index3 to = size.positionOf(i);
            for (int axis = 0; axis < 3; ++axis) {
                to[axis] = (to[axis] + shift[axis]) % size[axis];
            }
            got.mutableValues<double>()[size.offsetOf(to)] = expected.values.at(i) * got.size();
        }
        EXPECT_THAT(kinds(got, expected.values), ElementsAre("kernel-origin", "missing-scale"));
    }
}

TEST_F(Diagnose, SaysWhenTwoMistakesFitEquallyWell) {
    const auto findings =
        diagnose(Array::of({8}, {0, 0, 0, 0, 1, 2, 1, 0}), Array::of({8}, {0, 1, 2, 1, 0, 0, 0, 0}), *engine)
            .findings;
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[1].severity, Severity::Note);
    EXPECT_THAT(findings[1].message, HasSubstr("just as well"));
}

TEST_F(Diagnose, GivesUpOnANearlyConstantArrayThatEveryShiftAlmostExplains) {
    for (const double level : {0.0, 1.0}) {
        const Array expected = Array::of({300, 300}, std::vector(90000, level));
        Array got = expected;
        got.mutableValues<double>()[80000] -= 0.1;
        EXPECT_THAT(kinds(got, expected), ElementsAre("unexplained"));
    }
}

TEST_F(Diagnose, CopesWithZerosAndGaps) {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const Array zeros = Array::zeros({4}, Precision::Float64);
    const Array gap = Array::of({4}, {1, nan, 3, 4});
    EXPECT_THAT(kinds(zeros, zeros), testing::IsEmpty());
    EXPECT_THAT(kinds(gap, gap), testing::IsEmpty());
    EXPECT_THAT(kinds(zeros, Array::of({4}, {1, 2, 3, 4})), ElementsAre("unexplained"));
    EXPECT_THAT(kinds(Array::of({4}, {1, 2, 3, 4}), zeros), ElementsAre("unexplained"));
    EXPECT_THAT(kinds(Array::of({4}, {nan, nan, nan, nan}), gap), ElementsAre("unexplained"));
    EXPECT_THROW(kinds(Array::zeros({0}, Precision::Float64), zeros), InputError);
}

} // namespace
} // namespace faltung::layout
