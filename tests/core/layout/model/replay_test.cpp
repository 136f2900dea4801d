#include "core/cpu/fftw_plan_runner.h"
#include "core/layout/check.h"
#include "core/layout/model/flow.h"
#include "core/layout/report.h"
#include "core/layout/setup_json.h"
#include "tests/core/layout/fixtures/replay_suite.h"
#include "tests/core/layout/fixtures/setups.h"
#include "tests/support/arrays.h"

#include <gmock/gmock.h>

namespace faltung::layout {
namespace {

using test::between;

TEST(Replay, ShowsSymptomsAndCures) {
    test::expectSymptomsAndCures(*makeFftwPlanRunner());
}

TEST(Replay, GalleryGoesWrongUntilFixed) {
    test::expectGalleryReplays(*makeFftwPlanRunner());
}

TEST(Replay, CpuRunnerFollowsTheDefinition) {
    std::mt19937 random(4);
    const auto runner = makeFftwPlanRunner();
    for (int trial = 0; trial < 200; ++trial) {
        const FftPlan fft = test::randomValidPlan(trial % 2 == 0, random);
        ASSERT_EQ(test::departureFromDefinition(*runner, fft, trial % 2 == 0, random), "")
            << test::describe(fft);
    }
}

TEST(Replay, RefusesWhatItCannotHold) {
    EXPECT_THROW(replay(test::singleTransform({TransformType::R2C, {8192, 8192}, 64}), *makeFftwPlanRunner()),
                 InputError);
}

Spacing randomSpacing(const Lattice& planned, std::mt19937& random) {
    const auto near = [&](Index step) {
        return std::max<Index>(1, step + (between(0, 3, random) == 0 ? between(-2, 2, random) : 0));
    };
    return {near(planned.steps[planned.steps.size() - 2]), near(planned.steps[0])};
}

// Holds the checks to the replay: no wrong result goes without an error, and every error can be fixed.
TEST(Replay, AgreesWithTheChecksOnArbitraryLayouts) {
    std::mt19937 random(5);
    const auto runner = makeFftwPlanRunner();
    for (int trial = 0; trial < 1500; ++trial) {
        const bool isInPlace = trial % 3 == 0;
        const FftPlan fft =
            trial % 2 == 0 ? test::randomPlan(random) : test::randomValidPlan(isInPlace, random);
        layout::Setup setup = test::singleTransform(fft, isInPlace);
        setup.data.shape = fft.n;
        if (trial % 7 == 0) {
            std::ranges::shuffle(setup.data.shape, random);
        }
        setup.buffers[0].bytes = between(1, 4000, random);
        actionAt<Write>(setup, 0).spacing = randomSpacing(latticeOf(fft, Side::Input, isInPlace), random);
        actionAt<Read>(setup, 2).spacing = randomSpacing(latticeOf(fft, Side::Output, isInPlace), random);
        SCOPED_TRACE(setupToJson(setup));

        const layout::Setup fixed = withAllFixes(setup);
        ASSERT_FALSE(check(fixed).hasErrors()) << formatVerdict(check(fixed)) << setupToJson(fixed);
        const Replay result = replay(fixed, *runner);
        ASSERT_TRUE(result.comparisons.at(0).isRight()) << setupToJson(fixed);
        ASSERT_THAT(result.events, testing::IsEmpty());
    }
}

/// Output `at` of the 2D convolution that a set-up means, by its sum.
double directSum(const layout::Setup& setup, Index row, Index column) {
    const Convolution& meant = *setup.convolution;
    const auto source = [&](int axis, Index output, Index tap) {
        const Index n = setup.data.shape[axis];
        const Index k = meant.kernelShape[axis];
        if (meant.mode == ConvolutionMode::Circular) {
            return modulo(meant.correlate ? output + tap : output - tap, n);
        }
        const Index start = meant.mode == ConvolutionMode::Full   ? 0
                            : meant.mode == ConvolutionMode::Same ? (k - 1) / 2
                                                                  : k - 1;
        const Index index = output + start - (meant.correlate ? k - 1 - tap : tap);
        return index < n ? index : -1;
    };
    double sum = 0;
    for (Index tap = 0; tap < std::ssize(meant.kernelValues); ++tap) {
        const Index y = source(0, row, tap / meant.kernelShape[1]);
        const Index x = source(1, column, tap % meant.kernelShape[1]);
        sum += y < 0 || x < 0 ? 0 : meant.kernelValues[tap] * setup.data.values[y * setup.data.shape[1] + x];
    }
    return sum;
}

layout::Setup randomConvolution(std::mt19937& random) {
    const auto pair = [&](Index low, Index high) {
        return Shape{between(low, high, random), between(low, high, random)};
    };
    const auto noise = [&](const Shape& shape) {
        return test::noise(Extent::of(shape), Precision::Float64, random).values.toVector();
    };
    layout::Setup setup = test::example("d-");
    setup.data.shape = pair(4, 6);
    setup.data.values = noise(setup.data.shape);
    const Shape kernelShape = pair(1, 4);
    setup.convolution = {kernelShape, static_cast<ConvolutionMode>(between(0, 3, random)),
                         between(0, 1, random) == 0, noise(kernelShape)};
    const Shape size = setup.plans[0].fft.n = setup.plans[1].fft.n = pair(6, 9);
    for (const int step : {0, 1}) {
        actionAt<Write>(setup, step).paddedTo = size;
        actionAt<Write>(setup, step).spacing.pitch = size[1];
    }
    actionAt<Write>(setup, 1).shift = pair(-2, 2);
    actionAt<Multiply>(setup, 4).conjugateKernel = between(0, 1, random) == 0;
    actionAt<Read>(setup, 6) = {
        {"d_signal"}, {size[1]}, Mirror::None, between(0, 1, random) == 0 ? pair(0, 2) : Shape{}};
    return setup;
}

TEST(Replay, FixedConvolutionsEqualTheDirectSum) {
    std::mt19937 random(6);
    const auto runner = makeFftwPlanRunner();
    for (int trial = 0; trial < 200; ++trial) {
        const layout::Setup setup = randomConvolution(random);
        SCOPED_TRACE(setupToJson(setup));
        const Array got = replay(withAllFixes(setup), *runner).comparisons.at(0).got.values;
        for (Index i = 0; i < got.size(); ++i) {
            ASSERT_NEAR(got.at(i), directSum(setup, i / got.shape()[2], i % got.shape()[2]), 1e-4);
        }
    }
}

} // namespace
} // namespace faltung::layout
