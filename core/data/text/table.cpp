// Finds what parts a table's cells and what marks its decimals, and reads its rows.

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
                const std::string cell = excerpt(unquoted(cells[column]));
                const bool mayBeTitle =
                    numbers.size() == 0 && !hasLabels && cell.find_first_of("0123456789") != 0;
                attempt.failure = fmt::format("line {}: '{}' is not a number{}", line.number, cell,
                                              mayBeTitle ? "; if the line is a title, start it with #" : "");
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
std::vector<Dialect> dialectsOf(std::span<const Line> lines, bool hasLabels, const ReadOptions& options) {
    using enum Delimiter;
    const bool hasComma = anyLineHas(lines, ',');
    const bool hasSemicolon = anyLineHas(lines, ';');
    const bool hasTab = anyLineHas(lines, '\t');
    const bool mayPartByComma =
        hasComma && (options.decimalMark != DecimalMark::Comma || anyLineHas(lines, '"'));
    const bool mayPartBySpace =
        !hasLabels || !mayPartByComma || lines.back().text.find_first_of(" \t") != npos;
    std::vector<Dialect> dialects;
    for (const auto& [delimiter, isSuggested] : {std::pair{Semicolon, hasSemicolon},
                                                 {Tab, hasTab},
                                                 {Comma, mayPartByComma},
                                                 {Space, mayPartBySpace}}) {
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
    const auto [rows, header, hasLabels] = findBody(lines, comment);
    if (rows.empty()) {
        throw InputError(header.empty() ? "it holds no numbers"
                                        : fmt::format("it holds no rows of numbers, only text such as '{}'",
                                                      excerpt(header)));
    }
    Attempt furthest{.reached = -1};
    for (const Dialect dialect : dialectsOf(rows, hasLabels, options)) {
        Attempt attempt = readRows(rows, header, dialect, hasLabels, progress);
        if (attempt.failure.empty()) {
            const auto rival = rivalOf(attempt, header, options);
            if (rival && readRows(rows, header, *rival, hasLabels, progress).failure.empty()) {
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
