#pragma once

#include "core/data/dataset.h"
#include "core/data/io/input_file.h"
#include "core/data/io/output_file.h"

namespace faltung {

/// A row of the table in table.cpp.
struct Format {
    std::string_view name;
    /// The usual one first.
    std::vector<std::string_view> endings;
    /// Those of variants that are not written.
    std::vector<std::string_view> readOnlyEndings;
    /// What such a file starts with. None for a format that only its name gives away.
    std::vector<std::string_view> signatures;
    Dataset (*read)(InputFile& file, const ReadOptions& options) = nullptr;
    /// Gets channels last. Null for a format that is only read.
    void (*write)(OutputFile& file, const Dataset& data, const WriteOptions& options) = nullptr;
    bool holdsComplex = false;
};

/// Every format, in the order of the file dialogs.
const std::vector<Format>& formats();

/// The two that have no signature, which a file falls back to.
Format textFormat();
Format rawFormat();

} // namespace faltung
