#include "core/layout/check.h"
#include "tests/core/layout/fixtures/replay_suite.h"
#include "tests/core/layout/fixtures/setups.h"
#include "tests/gpu/layout/cufft_fixture.h"

#include <atomic>
#include <thread>

namespace faltung::layout {
namespace {

using test::Cufft;

/// Half are right by construction. The others are drawn blindly, until the checks find no error in one.
FftPlan cleanPlan(int seed, bool isInPlace, std::mt19937& random) {
    if (seed % 4 < 2) {
        return test::randomValidPlan(isInPlace, random);
    }
    for (;;) {
        const FftPlan fft = test::randomPlan(random);
        const Verdict verdict = check(test::singleTransform(fft, isInPlace));
        if (verdict.findings.empty()) {
            return fft;
        }
    }
}

TEST_F(Cufft, DoesWhatTheModelSaysOnRandomLayouts) {
    constexpr int layouts = 1200;
    std::atomic next = 0;
    const auto work = [&] {
        const auto runner = makeRunner();
        for (int seed = next++; seed < layouts; seed = next++) {
            std::mt19937 random(seed);
            const bool isInPlace = seed % 2 == 0;
            const FftPlan fft = cleanPlan(seed, isInPlace, random);
            std::string departure;
            EXPECT_NO_THROW(departure = test::departureFromDefinition(*runner, fft, isInPlace, random))
                << test::describe(fft);
            EXPECT_EQ(departure, "") << (isInPlace ? "in place: " : "") << test::describe(fft);
        }
    };
    // Most of the time goes into making plans, on the host.
    std::vector<std::jthread> workers(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
    std::ranges::generate(workers, [&] { return std::jthread(work); });
}

TEST_F(Cufft, RefusesWhatTheModelSays) {
    const auto runner = makeRunner();
    std::vector<std::byte> input(4096);
    std::vector<std::byte> output(4096);
    const Embedding embeddings[] = {{}, {Shape{4, 4}, 1, 0}, {Shape{0, 4}, 1, 16}};
    for (const TransformType type : {TransformType::R2C, TransformType::Z2Z}) {
        for (const Embedding& from : embeddings) {
            for (const Embedding& to : embeddings) {
                const FftPlan fft{type, {4, 4}, 1, from, to};
                const auto run = [&] { runner->execute(fft, Direction::Forward, {input}, {output}); };
                if (fft.isRefused()) {
                    EXPECT_THROW(run(), PlanRefused) << test::describe(fft);
                } else {
                    EXPECT_NO_THROW(run()) << test::describe(fft);
                }
            }
        }
    }
}

TEST_F(Cufft, ShowsSymptomsAndCures) {
    test::expectSymptomsAndCures(*makeRunner());
}

TEST_F(Cufft, GalleryGoesWrongUntilFixed) {
    test::expectGalleryReplays(*makeRunner());
}

} // namespace
} // namespace faltung::layout
