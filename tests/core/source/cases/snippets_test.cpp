#include "core/layout/setup_file.h"
#include "core/layout/source/check_source.h"

#include <gmock/gmock.h>
#include <set>
#include <sstream>

namespace faltung::layout {
namespace {

using Kinds = std::set<std::string>;

Kinds errorsOf(const Verdict& verdict) {
    Kinds kinds;
    for (const Finding& finding : verdict.findings) {
        if (finding.severity == Severity::Error) {
            kinds.insert(finding.kind);
        }
    }
    return kinds;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::vector<std::string> snippetNames() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(SNIPPETS)) {
        names.push_back(entry.path().stem().string());
    }
    std::ranges::sort(names);
    return names;
}

/// Each file's first line lists the kinds of its errors.
class Snippet : public testing::TestWithParam<std::string> {
protected:
    Kinds expected() const {
        std::istringstream line(
            text.substr(0, text.find('\n')).substr(std::string_view("// expect:").size()));
        return {std::istream_iterator<std::string>(line), {}};
    }

    std::string text = readText(std::filesystem::path(SNIPPETS) / (GetParam() + ".txt"));
};

TEST_P(Snippet, HasItsErrorsAndNoOthers) {
    const SourceReading reading = readSource(text);
    EXPECT_EQ(errorsOf(checkSource(text)), expected());
    EXPECT_THAT(reading.missingSymbols, testing::IsEmpty());
    for (const Origin& unread : reading.unreadLines) {
        EXPECT_THAT(unread.text, testing::StartsWith("Here's"));
    }
}

TEST_P(Snippet, ReadsTheSameHoweverItWasSaved) {
    for (const std::string& variant : {replaceAll(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text,
                                       replaceAll(text, "    ", "\t"), replaceAll(text, ", ", ",\xC2\xA0")}) {
        EXPECT_EQ(errorsOf(checkSource(variant)), expected());
    }
}

TEST_P(Snippet, IsCleanOnceItsLinesAreReplaced) {
    const Verdict verdict = checkSource(text);
    for (const Finding& finding : verdict.findings) {
        EXPECT_FALSE(finding.citations.empty()) << finding.message;
        for (const Citation& citation : finding.citations) {
            const auto before = std::string_view(text).substr(0, text.find(citation.origin.text));
            EXPECT_EQ(std::ranges::count(before, '\n') + 1, citation.origin.line);
        }
    }
    if (text.find("The fix is not one of single lines") == std::string::npos) {
        const std::string mended = withReplacements(text, verdict);
        EXPECT_EQ(errorsOf(checkSource(mended)), Kinds()) << mended;
    }
}

TEST_P(Snippet, MayBeCutOffAnywhere) {
    for (std::size_t length = 0; length < text.size(); length += 7) {
        EXPECT_NO_THROW(readSource(text.substr(0, length))) << length;
        EXPECT_NO_THROW(readSource(text.substr(length))) << length;
    }
}

TEST(SwappedSizes, AreMendedWithoutTouchingAnAllocationThatWasRight) {
    const std::string text = readText(std::filesystem::path(SNIPPETS) / "swapped_sizes.txt");
    EXPECT_EQ(withReplacements(text, checkSource(text)),
              replaceAll(text, "&plan, width, height", "&plan, height, width"));
}

INSTANTIATE_TEST_SUITE_P(, Snippet, testing::ValuesIn(snippetNames()),
                         [](const auto& each) { return each.param; });

} // namespace
} // namespace faltung::layout
