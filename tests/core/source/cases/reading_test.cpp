#include "core/layout/source/check_source.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace faltung::layout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Index lengthOf(const std::string& preamble, const std::string& expression) {
    return readSource(fmt::format("{}\ncufftPlan1d(&plan, {}, CUFFT_C2C, 1);", preamble, expression))
        .setup.plans.at(0)
        .fft.n.at(0);
}

std::string refusal(const std::string& text) {
    try {
        checkSource(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "none";
}

std::string repeated(std::string_view piece, int times) {
    std::string text;
    while (times-- > 0) {
        text += piece;
    }
    return text;
}

TEST(Source, WorksOutConstantsAsCDoes) {
    EXPECT_EQ(lengthOf("", "1 + 2 * 3 << 1"), 14);
    EXPECT_EQ(lengthOf("", "0x10 + 010 + 1'000ULL + 0b11"), 1027);
    EXPECT_EQ(lengthOf("", "(int)ceil(7 / 2.0) + 7 / 2"), 7);
    EXPECT_EQ(lengthOf("", "3 > 2 ? std::max(5, 9) : 1"), 9);
    EXPECT_EQ(lengthOf("#define HALF 8 / 2 + 1", "2 * HALF"), 9);
    EXPECT_EQ(lengthOf("#define UP(a, b) (((a) + (b) - 1) / (b) * (b))", "UP(UP(5, 4), 3)"), 9);
    EXPECT_EQ(lengthOf("#define SIZE(x) size_##x\nint size_a = 6;", "SIZE(a)"), 6);
    EXPECT_EQ(lengthOf("double a[3][5];", "sizeof a / sizeof a[0][0] + sizeof(unsigned long long)"), 23);
    EXPECT_EQ(lengthOf("int n = 3; { int n = 5; } n *= 2; n++;", "n"), 7);
    EXPECT_EQ(lengthOf("#if 0\n#define A 1\n#elif defined B\n#define A 2\n#else\n#define A 3\n#endif", "A"),
              3);
}

TEST(Source, AsksForWhatItCannotResolve) {
    const std::string text = "int nx = atoi(argv[1]); int total = nx * opt.ny;\n"
                             "cudaMalloc(&d, total * sizeof(Cplx));\n"
                             "cufftPlanMany(&p, 2, dims, NULL, s, t, NULL, s, t, CUFFT_C2C, 1);\n"
                             "cufftExecC2C(p, d, d, CUFFT_FORWARD);";
    EXPECT_THAT(readSource(text).missingSymbols,
                ElementsAre("dims[0]", "dims[1]", "nx", "opt.ny", "sizeof(Cplx)"));
    EXPECT_THAT(refusal(text), HasSubstr("does not define dims[0], dims[1]"));

    const auto reading =
        readSource(text, {{"dims[0]", 4}, {"dims[1]", 5}, {"nx", 4}, {"opt.ny", 5}, {"sizeof(Cplx)", 8}});
    EXPECT_THAT(reading.missingSymbols, testing::IsEmpty());
    EXPECT_EQ(reading.setup.plans.at(0).fft.n, Shape({4, 5}));
    EXPECT_EQ(reading.setup.buffers.at(0).bytes, 160);
}

TEST(Source, DoesNotTrustAValueThatMayHaveChanged) {
    for (const char* change : {"if (argc > 1) n = 16;", "scanf(\"%d\", &n);", "while (more()) n += 2;"}) {
        EXPECT_THAT(
            readSource(fmt::format("int n = 8; {} cufftPlan1d(&p, n, CUFFT_C2C, 1);", change)).missingSymbols,
            ElementsAre("n"))
            << change;
    }
}

TEST(Source, ListsTheLinesThatItDidNotUnderstand) {
    const Verdict verdict = checkSource("cufftPlan1d(&p, 8, CUFFT_C2C, 1);\n"
                                        "auto f = [&](int i) { return i; };\n"
                                        "cudaMemcpy3D(&parameters);\n"
                                        "cufftExecC2C(p, a, a, CUFFT_FORWARD);");
    EXPECT_THAT(verdict.unchecked, testing::Contains(HasSubstr("line 2, which was not understood: auto f")));
    EXPECT_THAT(verdict.unchecked, testing::Contains(HasSubstr("line 3, which was not understood")));
    EXPECT_EQ(verdict.inBytesNeeded, 64);
}

TEST(Source, KeepsTheUsersNamesInAReplacement) {
    const Verdict verdict = checkSource("const int H = 4, W = 5; float2 h[H][W];\n"
                                        "cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);\n"
                                        "  CHECK(cufftPlan2d(&p, W, H, CUFFT_C2C)); // plan\n"
                                        "cufftExecC2C(p, d, d, CUFFT_FORWARD);");
    const Citation& citation = verdict.findings.at(0).citations.at(0);
    EXPECT_EQ(citation.origin.line, 3);
    EXPECT_EQ(citation.replacement, "CHECK(cufftPlan2d(&p, H, W, CUFFT_C2C)); // plan");
}

TEST(Source, NamesTheLineAndFieldOfAnImpossibleSize) {
    EXPECT_THAT(refusal("\ncufftPlan1d(&p, -4, CUFFT_C2C, 1);"),
                HasSubstr("line 2: plan 'p': n must be at least 1"));
    EXPECT_THAT(refusal("cufftPlan1d(&p, 4, CUFFT_C2C, 0);"), HasSubstr("batch"));
    EXPECT_THAT(refusal("cufftPlan1d(&p, 1LL << 61 << 9, CUFFT_C2C, 1 / 0);"),
                HasSubstr("line 1 was not understood"));
    EXPECT_THAT(refusal("int main() {}"), HasSubstr("found no call"));
}

TEST(Source, RefusesHostileTextWithAReason) {
    std::string macros = "#define A0 x x\n";
    std::string calls = "void f0() {}\n";
    for (int i = 1; i < 40; ++i) {
        macros += fmt::format("#define A{} A{} A{}\n", i, i - 1, i - 1);
        calls +=
            i < 11 ? fmt::format("void f{}() {{ {} }}\n", i, repeated(fmt::format("f{}();", i - 1), 9)) : "";
    }
    EXPECT_THAT(refusal(macros + "A39"), HasSubstr("too many steps"));
    EXPECT_THAT(refusal(calls), HasSubstr("too many steps"));
    EXPECT_THAT(refusal(repeated("(", 5000) + "1" + repeated(")", 5000)), HasSubstr("too deeply"));
    EXPECT_THAT(refusal("a" + repeated(".x", 5000) + " = 1; b = a;"), HasSubstr("too deeply"));
    EXPECT_THAT(refusal(repeated("{", 5000)), HasSubstr("too deeply"));
    EXPECT_THAT(refusal(repeated("if (a) ", 5000)), HasSubstr("too deeply"));
    EXPECT_THAT(refusal(repeated("-", 9001) + "1"), HasSubstr("too deeply"));
    EXPECT_THAT(refusal(repeated("int a;\n", 400'000)), HasSubstr("longer than 2 MB"));
    EXPECT_THAT(refusal(std::string("c\0u\0f\0f\0t\0", 10)), HasSubstr("UTF-16"));
    EXPECT_EQ(lengthOf("#define A A B\n#define B A\nint f() { return f(); } for (;;) f();", "3"), 3);
}

} // namespace
} // namespace faltung::layout
