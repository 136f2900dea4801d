#pragma once

#include "core/base/progress.h"
#include "core/data/dataset.h"
#include "core/data/file_options.h"

#include <span>

// The steps of parseText.

namespace faltung::text {

/// A line that is not blank, without its comment.
struct Line {
    std::string_view text;
    /// Counted from 1, for messages.
    Index number = 0;
};

struct Table {
    /// Rows and columns, without the labels.
    Array values;
    /// The first cell of each row, where those are not numbers.
    std::vector<std::string_view> labels;
    /// One for each column of values, or none.
    std::vector<std::string> headings;
    std::span<const Line> lines;
};

/// Nothing unless the lines hold an array in brackets.
std::optional<Dataset> readBrackets(std::span<const Line> lines, const ReadOptions& options);

/// The text of each line without the columns of words, and with a column of dates or times of day first.
/// None where there is nothing to change.
std::vector<std::string> withoutWordColumns(std::span<const Line> lines, const ReadOptions& options);

/// A table without its titles, and without a last row of totals.
struct Body {
    std::span<const Line> rows;
    /// The line above the rows, or else `comment`.
    std::string_view header;
    /// Each row starts with words.
    bool hasLabels = false;
};

Body findBody(std::span<const Line> lines, std::string_view comment);

/// `comment` is the last one before the numbers, which is where NumPy puts a header.
Table readTable(std::span<const Line> lines, std::string_view comment, const ReadOptions& options,
                const Progress& progress);

/// Turns a first column of times into the scale of the axis. A single row or column becomes 1D.
Dataset interpretTable(const Table& table, const ReadOptions& options);

/// A single row or column as 1D, and any other matrix as it is.
Dataset squeezed(const Array& matrix);

} // namespace faltung::text
