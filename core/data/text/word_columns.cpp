// Takes remarks, units and categories out of a table, and moves its dates to the front.

#include "core/data/text/cells.h"
#include "core/data/text/readers.h"

#include <QString>
#include <cmath>
#include <fmt/ranges.h>

namespace faltung::text {

namespace {

enum class Kind { Gap, Number, Word, Stamp, Mixed };

/// Whether the cell starts as 2024-02-29 or 10:30 does.
bool isStamp(std::string_view cell) {
    std::string pattern(cell.substr(0, 10));
    std::ranges::replace_if(pattern, [](unsigned char c) { return std::isdigit(c) != 0; }, '0');
    return pattern == "0000-00-00" || pattern.starts_with("00:00");
}

/// A cell such as "$3", "5%" or "12 V" is a number that cannot be read, and must not be dropped as a word.
Kind kindOf(std::string_view cell) {
    cell = unquoted(cell);
    if (const auto number = parseAnyNumber(cell)) {
        return std::isnan(number->real()) ? Kind::Gap : Kind::Number;
    }
    if (isStamp(cell)) {
        return Kind::Stamp;
    }
    const bool isWord = QString::fromUtf8(cell.substr(0, 4)).front().isLetter() ||
                        cell.find_first_of("0123456789") == std::string_view::npos;
    return isWord ? Kind::Word : Kind::Mixed;
}

struct Column {
    Kind kind = Kind::Gap;
    Index filled = 0;
    std::string_view someCell;
    bool varies = false;
    std::size_t longest = 0;

    void add(std::string_view cell, Kind cellKind) {
        if (cellKind != Kind::Gap) {
            kind = filled == 0 || kind == cellKind ? cellKind : Kind::Mixed;
            varies = varies || (filled > 0 && cell != someCell);
            someCell = cell;
            longest = std::max(longest, cell.size());
            ++filled;
        }
    }
};

struct Survey {
    std::vector<Column> columns;
    std::size_t firstRow = 0;
    Index rowCount = 0;
    /// One per column, or none.
    std::vector<std::string_view> headings;
};

Delimiter delimiterOf(std::span<const Line> lines) {
    std::vector<std::string_view> cells;
    for (const Delimiter delimiter : {Delimiter::Semicolon, Delimiter::Tab, Delimiter::Comma}) {
        const auto isParted = [&](const Line& line) {
            splitLine(line.text, delimiter, cells);
            return cells.size() > 1;
        };
        if (isParted(lines.back()) && isParted(lines[lines.size() / 2])) {
            return delimiter;
        }
    }
    return Delimiter::Space;
}

/// But for a label. It spares a long table of numbers from being parsed twice.
bool holdsOnlyNumbers(const Line& line, Delimiter delimiter) {
    std::vector<std::string_view> cells;
    splitLine(line.text, delimiter, cells);
    return std::all_of(cells.begin() + 1, cells.end(),
                       [](std::string_view cell) { return kindOf(cell) == Kind::Number; });
}

/// Goes up from the last line to the header, whose first cell may be all that tells it from a row.
Survey survey(std::span<const Line> lines, Delimiter delimiter) {
    Survey found{.firstRow = lines.size()};
    std::vector<std::string_view> cells;
    std::vector<Kind> kinds;
    for (; found.firstRow > 0; --found.firstRow, ++found.rowCount) {
        splitLine(lines[found.firstRow - 1].text, delimiter, cells);
        kinds.resize(cells.size());
        std::ranges::transform(cells, kinds.begin(), kindOf);
        found.columns.resize(std::max(found.columns.size(), cells.size()));
        const bool isRow = std::ranges::count(kinds, Kind::Number) > 0 ||
                           std::ranges::equal(kinds, found.columns, [](Kind kind, const Column& column) {
                               return kind == Kind::Gap || column.kind == Kind::Gap || kind == column.kind;
                           });
        if (!isRow || (kinds.front() == Kind::Word && found.columns.front().kind == Kind::Number)) {
            found.headings = cells.size() == found.columns.size() ? cells : found.headings;
            break;
        }
        for (std::size_t column = 0; column < cells.size(); ++column) {
            found.columns[column].add(unquoted(cells[column]), kinds[column]);
        }
    }
    return found;
}

/// Not a slip in one row, nor units such as V and mV, without which the numbers would be wrong.
bool isDispensable(const Survey& found, std::size_t index) {
    const Column& column = found.columns[index];
    if (column.kind != Kind::Word) {
        return false;
    }
    if (found.headings.empty()) {
        return column.filled == found.rowCount && (!column.varies || column.longest > 3);
    }
    return !column.varies || !lowered(unquoted(found.headings[index])).starts_with("unit");
}

/// The columns that the new table is made of. Those of `label` are joined, as a date and a time of day are.
struct Selection {
    std::vector<std::size_t> label;
    std::vector<std::size_t> values;
};

Selection select(const Survey& found) {
    Selection kept;
    for (std::size_t column = 0; column < found.columns.size(); ++column) {
        if (found.columns[column].kind == Kind::Stamp) {
            kept.label.push_back(column);
        } else if (!isDispensable(found, column)) {
            kept.values.push_back(column);
        }
    }
    if (kept.label.empty() && isDispensable(found, 0)) {
        kept.label.push_back(0);
    }
    return kept;
}

std::string rewritten(std::string_view line, Delimiter delimiter, const Selection& kept) {
    std::vector<std::string_view> cells;
    splitLine(line, delimiter, cells);
    std::vector<std::string> parts;
    if (!kept.label.empty()) {
        std::vector<std::string_view> pieces;
        pieces.reserve(kept.label.size());
        for (const std::size_t column : kept.label) {
            pieces.push_back(column < cells.size() ? unquoted(cells[column]) : "");
        }
        parts.push_back(fmt::format("\"{}\"", fmt::join(pieces, "T")));
    }
    for (const std::size_t column : kept.values) {
        if (column < cells.size()) {
            parts.emplace_back(cells[column].empty() ? R"("")" : cells[column]);
        }
    }
    return fmt::format("{}", fmt::join(parts, std::string(1, signOf(delimiter))));
}

} // namespace

std::vector<std::string> withoutWordColumns(std::span<const Line> lines, const ReadOptions& options) {
    if (lines.size() < 2) {
        return {};
    }
    const Delimiter delimiter = options.delimiter.value_or(delimiterOf(lines));
    if (holdsOnlyNumbers(lines.back(), delimiter)) {
        return {};
    }
    const Survey found = survey(lines, delimiter);
    if (found.rowCount < 2) {
        return {};
    }
    const Selection kept = select(found);
    const bool isAsItWas = kept.label.size() + kept.values.size() == found.columns.size() &&
                           (kept.label.empty() || kept.label.back() == 0);
    if (isAsItWas || kept.values.empty()) {
        return {};
    }
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const bool isOfTable = at + (found.headings.empty() ? 0 : 1) >= found.firstRow;
        texts.push_back(isOfTable ? rewritten(lines[at].text, delimiter, kept) : std::string(lines[at].text));
    }
    return texts;
}

} // namespace faltung::text
