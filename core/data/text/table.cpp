// Finds where a table's numbers start, what parts its cells, and what marks its decimals.

#include "core/data/text/cells.h"
#include "core/data/text/readers.h"

#include <fmt/format.h>

namespace faltung::text {

namespace {

constexpr auto npos = std::string_view::npos;

struct Dialect {
    Delimiter delimiter;
    DecimalMark mark;
};

/// What a line is made of, whatever the dialect.
struct Makeup {
    Index tokens = 0;
    Index words = 0;
    Index leadingWords = 0;

    bool isLabelledRow() const { return words > 0 && words == leadingWords && words < tokens; }
};

Makeup makeupOf(std::string_view line) {
    constexpr std::string_view breaks = " \t,;\"";
    Makeup makeup;
    for (std::size_t at = line.find_first_not_of(breaks); at != npos;
         at = line.find_first_not_of(breaks, at)) {
        const std::size_t end = std::min(line.find_first_of(breaks, at), line.size());
        const std::string_view token = line.substr(at, end - at);
        if (!parseNumber(token) && !parseNumber(token, DecimalMark::Comma)) {
            makeup.leadingWords += makeup.words++ == makeup.tokens ? 1 : 0;
        }
        ++makeup.tokens;
        at = end;
    }
    return makeup;
}

/// A title or a header, and not a row of numbers with a slip in it, which must not vanish in silence.
bool isPreamble(std::string_view line, bool hasLabels) {
    const Makeup makeup = makeupOf(line);
    if (makeup.words == 0 || (hasLabels && makeup.isLabelledRow())) {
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

/// The rows under one dialect, or why they cannot be read so.
struct Attempt {
    Dialect dialect;
    Table table;
    std::string failure;
    /// How many cells were read before the failure.
    Index reached = 0;
};

Attempt readRows(std::span<const Line> lines, std::string_view header, Dialect dialect, bool hasLabels,
                 const Progress& progress) {
    Attempt attempt{dialect, {.lines = lines}};
    Numbers numbers;
    std::vector<Index> starts;
    std::vector<std::string_view> cells;
    // Columns that are empty from top to bottom on either side are margins, not gaps.
    Index left = std::numeric_limits<Index>::max();
    Index right = 0;
    for (const Line& line : lines) {
        if (starts.size() % 1024 == 0) {
            progress(static_cast<double>(starts.size()) / static_cast<double>(lines.size()));
        }
        splitLine(line.text, dialect.delimiter, cells);
        if (hasLabels) {
            attempt.table.labels.push_back(unquoted(cells.front()));
            cells.erase(cells.begin());
        }
        starts.push_back(numbers.size());
        for (Index column = 0; column < std::ssize(cells); ++column) {
            const auto number = parseNumber(cells[column], dialect.mark);
            if (!number) {
                attempt.failure = fmt::format("line {}: '{}' is not a number", line.number,
                                              excerpt(unquoted(cells[column])));
                attempt.reached = numbers.size();
                return attempt;
            }
            numbers.append(*number, isImaginary(cells[column]));
            if (!trimmed(cells[column]).empty()) {
                left = std::min(left, column);
                right = std::max(right, column + 1);
            }
        }
    }
    starts.push_back(numbers.size());
    attempt.reached = right == 0 ? 0 : numbers.size();
    attempt.failure = right == 0 ? "it holds no numbers" : "";
    // A last column with a heading is no margin, however empty.
    splitLine(header, dialect.delimiter, cells);
    if (!hasLabels && std::ssize(cells) == starts[1] && !trimmed(cells.back()).empty()) {
        right = std::max(right, starts[1]);
    }
    for (std::size_t row = 0; row < lines.size() && attempt.failure.empty(); ++row) {
        if (const Index count = starts[row + 1] - starts[row]; count < right) {
            attempt.failure = fmt::format("the rows differ in length: line {} has {} of {} values",
                                          lines[row].number, count, right);
        }
    }
    if (attempt.failure.empty()) {
        const Index width = right - left;
        attempt.table.values = numbers.gather({std::ssize(lines), width},
                                              [&](Index i) { return starts[i / width] + left + i % width; });
    }
    return attempt;
}

bool anyLineHas(std::span<const Line> lines, char sign) {
    return std::ranges::any_of(lines, [&](const Line& line) { return line.text.find(sign) != npos; });
}

/// The dialects that the options allow and the signs in the text suggest, the likeliest first.
std::vector<Dialect> dialectsOf(std::span<const Line> lines, const ReadOptions& options) {
    using enum Delimiter;
    const bool hasComma = anyLineHas(lines, ',');
    const bool hasSemicolon = anyLineHas(lines, ';');
    const bool hasTab = anyLineHas(lines, '\t');
    const bool mayPartByComma =
        hasComma && (options.decimalMark != DecimalMark::Comma || anyLineHas(lines, '"'));
    std::vector<Dialect> dialects;
    for (const auto& [delimiter, isSuggested] :
         {std::pair{Semicolon, hasSemicolon}, {Tab, hasTab}, {Comma, mayPartByComma}, {Space, true}}) {
        if (options.delimiter ? delimiter != *options.delimiter : !isSuggested) {
            continue;
        }
        for (const DecimalMark mark : {DecimalMark::Point, DecimalMark::Comma}) {
            if (options.decimalMark ? mark == *options.decimalMark : mark == DecimalMark::Point || hasComma) {
                dialects.push_back({delimiter, mark});
            }
        }
    }
    // Semicolons are used because the comma is taken by the decimals.
    if (dialects.size() > 1 && dialects[1].delimiter == Semicolon) {
        std::swap(dialects[0], dialects[1]);
    }
    return dialects;
}

/// Whether a line such as "3,25" could be one number.
bool mayBeOneDecimal(const Line& line) {
    const std::string_view text = trimmed(line.text);
    return text.find_first_of(" .\"") == npos && !text.starts_with(',') && !text.ends_with(',') &&
           parseNumber(text, DecimalMark::Comma);
}

/// A second dialect that reads the same lines as other numbers.
std::optional<Dialect> rivalOf(const Attempt& attempt, std::string_view header, const ReadOptions& options) {
    const auto [delimiter, mark] = attempt.dialect;
    if (options.decimalMark || mark == DecimalMark::Comma || !anyLineHas(attempt.table.lines, ',')) {
        return {};
    }
    if (delimiter != Delimiter::Comma || anyLineHas(attempt.table.lines, '"')) {
        const bool hasPoint = anyLineHas(attempt.table.lines, '.');
        const bool hasCommaInCell =
            delimiter != Delimiter::Comma || std::ranges::any_of(attempt.table.lines, [](const Line& line) {
                std::vector<std::string_view> cells;
                splitLine(line.text, Delimiter::Comma, cells);
                return std::ranges::count(line.text, ',') >= std::ssize(cells);
            });
        return !hasPoint && hasCommaInCell ? std::optional(Dialect{delimiter, DecimalMark::Comma})
                                           : std::nullopt;
    }
    const bool isSettled = options.delimiter || std::ranges::count(header, ',') == 1;
    if (!isSettled && std::ranges::all_of(attempt.table.lines, mayBeOneDecimal)) {
        return Dialect{Delimiter::Space, DecimalMark::Comma};
    }
    return {};
}

[[noreturn]] void askForDecimalMark(const Attempt& attempt, const ReadOptions& options) {
    const Line& line =
        *std::ranges::find_if(attempt.table.lines, [](const Line& l) { return l.text.find(',') != npos; });
    const bool partsColumns = attempt.dialect.delimiter == Delimiter::Comma && line.text.find('"') == npos;
    failAsAmbiguous(
        fmt::format("line {}: the comma in '{}' can be read in two ways", line.number,
                    excerpt(trimmed(line.text))),
        {{partsColumns ? "two columns" : "commas between thousands", "decimal point",
          with(options, &ReadOptions::decimalMark, DecimalMark::Point)},
         {"decimal commas", "decimal comma", with(options, &ReadOptions::decimalMark, DecimalMark::Comma)}});
}

std::vector<std::string> headingsOf(std::string_view header, const Attempt& attempt) {
    std::vector<std::string_view> cells;
    splitLine(header, attempt.dialect.delimiter, cells);
    std::vector<std::string> headings;
    for (const std::string_view cell : cells) {
        const std::string_view heading = unquoted(cell);
        // Between spaces, the unit in "time (s)" is no column of its own.
        if (!headings.empty() && attempt.dialect.delimiter == Delimiter::Space &&
            heading.find_first_of("([") == 0) {
            headings.back() += fmt::format(" {}", heading);
        } else {
            headings.emplace_back(heading);
        }
    }
    const auto width = static_cast<std::size_t>(attempt.table.values.shape()[1]);
    if (headings.size() > width) {
        std::erase(headings, "");
    }
    return headings.size() == width ? headings : std::vector<std::string>();
}

} // namespace

Table readTable(std::span<const Line> lines, std::string_view comment, const ReadOptions& options,
                const Progress& progress) {
    const auto labelled = [](const Line& line) { return makeupOf(line.text).isLabelledRow(); };
    const bool hasLabels =
        lines.size() >= 2 && labelled(lines.back()) && labelled(lines[lines.size() / 2]) &&
        std::ranges::none_of(lines, [](const Line& line) { return makeupOf(line.text).words == 0; });
    std::string_view header = trimmed(comment);
    while (!lines.empty() && (isPreamble(lines.front().text, hasLabels) ||
                              (lines.size() > 2 && isPandasHeader(lines.front().text) &&
                               lines[1].text.starts_with('0') && lines[2].text.starts_with('1')))) {
        header = lines.front().text;
        lines = lines.subspan(1);
    }
    if (lines.empty()) {
        throw InputError(header.empty() ? "it holds no numbers"
                                        : fmt::format("it holds no rows of numbers, only text such as '{}'",
                                                      excerpt(header)));
    }
    Attempt furthest{.reached = -1};
    for (const Dialect dialect : dialectsOf(lines, options)) {
        Attempt attempt = readRows(lines, header, dialect, hasLabels, progress);
        if (attempt.failure.empty()) {
            const auto rival = rivalOf(attempt, header, options);
            if (rival && readRows(lines, header, *rival, hasLabels, progress).failure.empty()) {
                askForDecimalMark(attempt, options);
            }
            attempt.table.headings = headingsOf(header, attempt);
            return attempt.table;
        }
        if (attempt.reached > furthest.reached) {
            furthest = std::move(attempt);
        }
    }
    throw InputError(furthest.failure);
}

} // namespace faltung::text
