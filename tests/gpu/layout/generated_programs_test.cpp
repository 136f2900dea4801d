#include "core/cpu/fftw_plan_runner.h"
#include "core/layout/check.h"
#include "core/layout/code/program.h"
#include "core/layout/model/flow.h"
#include "tests/core/layout/fixtures/setups.h"
#include "tests/gpu/layout/cufft_fixture.h"

#include <QProcess>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <fstream>

namespace faltung::layout {
namespace {

using test::Cufft;

/// Every example once fixed, and some that take the generator's other paths.
std::vector<Setup> runnableSetups() {
    std::vector<Setup> setups;
    for (const std::string& name : test::galleryNames()) {
        setups.push_back(withAllFixes(test::example(name)));
    }
    setups.push_back(test::singleTransform({TransformType::C2R, {3, 4, 5}, 2}, true));
    setups.push_back(test::singleTransform({TransformType::Z2Z, {6}, 3, {Shape{6}, 3, 1}, {Shape{6}, 1, 8}}));

    Setup shared = withAllFixes(test::example("kernel-origin"));
    shared.data.count = 3;
    shared.plans.push_back({"single", Planner::Plan1d, shared.plans[0].fft});
    actionAt<Exec>(shared, 3).plan = "single";
    setups.push_back(withAllFixes(shared));

    Setup oddlyNamed = test::singleTransform({TransformType::R2C, {8}});
    oddlyNamed.title = "ends in \\\n#error escaped\\";
    oddlyNamed.buffers.insert(oddlyNamed.buffers.end(), {{"d_in"}, {"int"}, {"a b; */"}});
    setups.push_back(oddlyNamed);
    return setups;
}

/// Starting nvcc costs more than these programs do, so each gets a namespace in one executable.
bool compileTogether(const std::vector<Setup>& setups, const QTemporaryDir& folder) {
    // A header's first inclusion must lie outside the namespaces.
    std::string text = generateProgram(setups.front());
    text.erase(text.find("#define"));
    std::string calls;
    for (std::size_t i = 0; i < setups.size(); ++i) {
        text += fmt::format("namespace program{} {{\n{}}}\n", i, generateProgram(setups[i]));
        calls += fmt::format("if (std::atoi(argv[1]) == {0}) return program{0}::main(argc, argv);\n", i);
    }
    std::ofstream(folder.filePath("all.cu").toStdString()) << text << "int main(int argc, char** argv) {\n"
                                                           << calls << "return 1;\n}\n";
    return QProcess::execute(NVCC, {"-std=c++17", "-Werror=all-warnings", folder.filePath("all.cu"),
                                    "-lcufft", "-o", folder.filePath("all")}) == 0;
}

std::vector<double> numbersPrintedBy(const QString& program, std::size_t which) {
    QProcess process;
    process.start(program, {QString::number(which)});
    process.waitForFinished();
    EXPECT_EQ(process.exitCode(), 0) << process.readAllStandardError().toStdString();
    std::vector<double> numbers;
    for (const QString& line : QString(process.readAllStandardOutput()).split('\n')) {
        for (const QString& number : line.section(']', 1).split(' ', Qt::SkipEmptyParts)) {
            numbers.push_back(number.toDouble());
        }
    }
    return numbers;
}

TEST(GeneratedPrograms, Compile) {
    if (QStringLiteral(NVCC).isEmpty()) {
        GTEST_SKIP() << "nvcc was not found";
    }
    std::vector<layout::Setup> setups = runnableSetups();
    setups.push_back(test::example("invalid-plan"));
    setups.push_back(test::singleTransform({TransformType::D2Z, {65536, 65536}, 2}));
    EXPECT_TRUE(compileTogether(setups, QTemporaryDir()));
}

TEST_F(Cufft, GeneratedProgramsGiveTheRightResults) {
    const std::vector<layout::Setup> setups = runnableSetups();
    const QTemporaryDir folder;
    ASSERT_TRUE(compileTogether(setups, folder));
    for (std::size_t i = 0; i < setups.size(); ++i) {
        SCOPED_TRACE(fmt::format("{} {}", i, setups[i].title));
        const Comparison onCpu = replay(setups[i], *makeFftwPlanRunner()).comparisons.at(0);
        const std::vector<double> numbers = numbersPrintedBy(folder.filePath("all"), i);
        ASSERT_EQ(std::ssize(numbers), onCpu.expected.scalarCount());
        for (std::size_t k = 0; k < numbers.size(); ++k) {
            ASSERT_NEAR(numbers[k], onCpu.expected.at(k), onCpu.tolerance);
        }
    }
}

} // namespace
} // namespace faltung::layout
