#include "core/data/files.h"

#include <cmath>
#include <gmock/gmock.h>

namespace faltung {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::NanSensitiveDoubleEq;
using testing::Pointwise;
using testing::ThrowsMessage;

void expectArray(const std::string& text, const Shape& shape, const std::vector<double>& values,
                 const ReadOptions& options = {}) {
    SCOPED_TRACE(text);
    Dataset data;
    ASSERT_NO_THROW(data = parseText(text, options));
    EXPECT_EQ(data.values.shape(), shape);
    EXPECT_THAT(data.values.toVector(), Pointwise(NanSensitiveDoubleEq(), values));
}

std::vector<Reading> readingsOf(const std::string& text) {
    try {
        parseText(text);
    } catch (const AmbiguousInput& ambiguity) {
        EXPECT_THAT(ambiguity.what(), HasSubstr(ambiguity.readings().front().flag));
        return ambiguity.readings();
    }
    return {};
}

TEST(Text, OneMatrixInEverySpelling) {
    for (const char* text : {
             "1.5,-2,3\n4,5,60\n",
             "\uFEFF1.5, -2, 3\r\n4, 5, 60\r\n",
             "1,5;-2;3\r4;5;60",
             "1,5\t-2\t3\n4\t5\t60",
             "  1,5  -2 3\n  4 \t 5 60",
             "Run 3\n\na,b,c\n1.5,-2,3 # first\n,,\n% second\n4,5,6e1,\n",
             "gain: 2 3\n\"1.5\",\"-2\",\"3\"\n\"4\",\"5\",\"60\"",
             ",,,\n,1.5,\u22122,+3,\n,4,5,0.6D2,",
             ",0,1,2\n0,1.5,-2,3\n1,4,5,60",
             "name;a;b;c\nfirst row;1,5;-2;3\nsecond;4;5;60",
             "[[1.5, -2, 3], [4, 5, 60]]",
             "[[ 1.5 -2.   3. ]\n [ 4.   5.  60. ]]",
             "h = np.array([[1.5, -2, 3],\n  [4, 5, 60]], dtype=np.float32)",
             "[1.5, -2, 3]\n[4, 5, 60]",
             "h = [3/2 -2 3; 4 5 ...\n 60];",
             "[1.5 -2 3\n 4 5 60]",
             "[3 8; -4 10; 6 120]' / 2",
             "1.5 -2 3; 4 5 60",
             "```\n１．５ －２ ３\n4 5 60\n```",
             "float h[2][3] = {{1.5f, -2.f, 3}, {4, 5, 60},};",
         }) {
        expectArray(text, {2, 3}, {1.5, -2, 3, 4, 5, 60});
    }
}

TEST(Text, AnEmptyCellIsMissing) {
    for (const char* text : {"1,,3\n,5,", "1;NA;3\n#N/A;5;nan", "1\t\t3\n\t5\t", "1,#DIV/0!,3\n,5,"}) {
        expectArray(text, {2, 3}, {1, NAN, 3, NAN, 5, NAN});
    }
    expectArray("time,value\n0,\n1,", {2}, {NAN, NAN});
    expectArray("1\n\"\"\n3", {3}, {1, NAN, 3});
}

TEST(Text, GroupedThousands) {
    expectArray("\"1,234.5\",2\n3,4", {2, 2}, {1234.5, 2, 3, 4});
    expectArray("1.234,5;2\n3;4", {2, 2}, {1234.5, 2, 3, 4});
}

TEST(Text, ARowOrAColumnIs1D) {
    EXPECT_FALSE(parseText("1 2 3").isColumn);
    EXPECT_TRUE(parseText("[1; 2; 3]").isColumn);
    expectArray("value\n1\n\n2\n3", {3}, {1, 2, 3});
    expectArray("0,5\n1\n-1,25", {3}, {0.5, 1, -1.25});
}

TEST(Text, ComplexValues) {
    for (const char* text : {"1+2j 3-0.5e1j", "(1+2j),(3-5j)", "[1. +2.j 3. -5.j]", "[1+2i, 3-5i]"}) {
        expectArray(text, {2}, {1, 2, 3, -5});
    }
}

TEST(Text, ATimeColumnBecomesTheScale) {
    for (const char* text : {"time,volts\n2,7\n2.5,9\n3,8", "# t [s] u\n2 7\n2.5 9\n3 8",
                             "volts,time\n7,2\n9,2.5\n8,3", "Zeit;U\n2;7\n2,5;9\n3;8"}) {
        expectArray(text, {3}, {7, 9, 8});
        EXPECT_THAT(parseText(text).scales, ElementsAre(AxisScale{0.5, "s", 2})) << text;
    }
    EXPECT_EQ(parseText("date,a\n2024-02-28,1\n2024-02-29,5\n2024-03-01,2").scales.at(0).step, 86400);
    EXPECT_EQ(parseText("t,l,r\n0,1,2\n1,3,4").axes, "xc");
}

TEST(Text, EachReadingOfAnAmbiguousTextWorks) {
    const std::string row = "0.11111111 0.22222222 0.33333333 0.44444444 0.55555555 0.66666666";
    const std::vector<std::tuple<std::string, Shape, Shape>> cases{
        {"1,5\n2,5\n7,25", {3, 2}, {3}},
        {"1,234\t5,678\n2,000\t3,000", {2, 2}, {2, 2}},
        {"0 4\n0.1 2\n0.2 7\n0.3 1\n0.4 9", {5}, {5, 2}},
        {"time,a\n0,1\n1,2\n2,3\n5,4", {4}, {4, 2}},
        {"[" + row + "\n " + row + "]", {12}, {2, 6}},
    };
    for (const auto& [text, first, second] : cases) {
        const std::vector<Reading> readings = readingsOf(text);
        ASSERT_EQ(readings.size(), 2U) << text;
        EXPECT_EQ(parseText(text, readings[0].options).values.shape(), first) << text;
        EXPECT_EQ(parseText(text, readings[1].options).values.shape(), second) << text;
    }
}

TEST(Text, FaultsAreNamedAndNothingIsDropped) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"1,2,3\n4,5\n7,8,9", "line 2"},
        {"1,2,x\n4,5,6", "line 1: 'x'"},
        {"1O\n2\n3", "'1O'"},
        {"1 2\n3 4\ntotal 6", "line 3"},
        {"only words", "no rows of numbers"},
        {"", "no numbers"},
        {"[1 2 ... 8 9]", "left out"},
        {"[[1, 2], [3]]", "differ"},
        {"[1, 2", "never closed"},
        {"[1 2 3] + 1", "follows"},
        {"[1,,2]", "missing"},
        {std::string(9999, '['), "deeper"},
    };
    for (const auto& fault : cases) {
        EXPECT_THAT([&] { parseText(fault.first); }, ThrowsMessage<InputError>(HasSubstr(fault.second)))
            << fault.first;
    }
}

} // namespace
} // namespace faltung
