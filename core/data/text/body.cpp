// Finds where a table's numbers start, below its titles and its header.

#include "core/data/text/cells.h"
#include "core/data/text/readers.h"

#include <fmt/format.h>

namespace faltung::text {

namespace {

constexpr auto npos = std::string_view::npos;

/// What a line is made of, whatever the dialect.
struct Makeup {
    Index tokens = 0;
    Index words = 0;
    Index leadingWords = 0;
    /// Words such as "about", and numbers such as "<0.1".
    Index hedges = 0;

    bool isLabelledRow() const { return words > 0 && words == leadingWords && words < tokens; }
};

bool isHedge(std::string_view token) {
    const std::size_t start = token.find_first_not_of("<>~$");
    return start == npos || (start > 0 && parseAnyNumber(token.substr(start))) ||
           isAmong(lowered(token), {"about", "approx", "approx.", "around", "ca", "ca.", "circa", "roughly"});
}

Makeup makeupOf(std::string_view line) {
    constexpr std::string_view breaks = " \t,;\"";
    Makeup makeup;
    for (std::size_t at = line.find_first_not_of(breaks); at != npos;
         at = line.find_first_not_of(breaks, at)) {
        const std::size_t end = std::min(line.find_first_of(breaks, at), line.size());
        const std::string_view token = line.substr(at, end - at);
        if (!parseAnyNumber(token)) {
            makeup.leadingWords += makeup.words++ == makeup.tokens ? 1 : 0;
            makeup.hedges += isHedge(token) ? 1 : 0;
        }
        ++makeup.tokens;
        at = end;
    }
    return makeup;
}

/// Such as "nearly 0.25", and unlike "channel 1" or "PM 2.5".
bool isWordBeforeFraction(std::string_view line) {
    const std::string_view text = unquoted(line);
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    return end > 0 && end != npos && text[end] == ' ' && text.find_first_of(".,") != npos &&
           parseAnyNumber(text.substr(end));
}

/// A title or a header, and not a row of numbers with a slip in it, which must not vanish in silence.
bool isPreamble(std::string_view line, bool hasLabels) {
    const Makeup makeup = makeupOf(line);
    if (makeup.words == 0 || (hasLabels && makeup.isLabelledRow())) {
        return false;
    }
    if (makeup.hedges == makeup.words && line.find_first_of("0123456789") != npos) {
        return false;
    }
    const char first = trimmed(line).front();
    const bool startsAsNumber = std::isdigit(static_cast<unsigned char>(first)) != 0;
    const Index numbers = makeup.tokens - makeup.words;
    const bool isRemark = line.find_first_of(":=") != npos && !startsAsNumber;
    return isRemark ||
           (startsAsNumber ? makeup.words > std::max<Index>(numbers, 1) : makeup.words >= numbers);
}

/// pandas numbers the columns from 0, after an empty cell above its index.
bool isPandasHeader(std::string_view line) {
    std::string expected;
    for (int column = 0; expected.size() < line.size(); ++column) {
        expected += fmt::format("{}{}", line.front(), column);
    }
    return line.find_first_of(",;\t") == 0 && line == expected;
}

/// How many of the first lines are no rows of numbers.
std::size_t preambleLength(std::span<const Line> lines, bool hasLabels) {
    std::size_t length = 0;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const std::string_view line = lines[at].text;
        if (isPreamble(line, hasLabels) ||
            (at + 2 < lines.size() && isPandasHeader(line) && lines[at + 1].text.starts_with('0') &&
             lines[at + 2].text.starts_with('1'))) {
            length = at + 1;
        } else if (line != R"("")") { // Above a header, a pair of quotes is an empty row and no gap.
            break;
        }
    }
    const bool mayBeFirstValue =
        length > 0 && length < lines.size() && isWordBeforeFraction(lines[length - 1].text) &&
        parseAnyNumber(lines[length].text) && lines[length].number == lines[length - 1].number + 1;
    return mayBeFirstValue ? length - 1 : length;
}

bool isTotal(std::string_view line) {
    const std::string label = lowered(unquoted(line.substr(0, line.find_first_of(",;\t"))));
    return isAmong(label, {"total", "totals", "grand total", "sum", "summe", "gesamt"});
}

} // namespace

Body findBody(std::span<const Line> lines, std::string_view comment) {
    const auto labelled = [](const Line& line) { return makeupOf(line.text).isLabelledRow(); };
    const bool hasLabels =
        lines.size() >= 2 && labelled(lines.back()) && labelled(lines[lines.size() / 2]) &&
        std::ranges::none_of(lines, [](const Line& line) { return makeupOf(line.text).words == 0; });
    const std::size_t start = preambleLength(lines, hasLabels);
    std::span<const Line> rows = lines.subspan(start);
    if (hasLabels && rows.size() > 2 && isTotal(rows.back().text)) {
        rows = rows.first(rows.size() - 1);
    }
    return {rows, start > 0 ? lines[start - 1].text : trimmed(comment), hasLabels};
}

} // namespace faltung::text
