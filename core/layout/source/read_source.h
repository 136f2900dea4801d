#pragma once

#include "core/layout/finding.h"
#include "core/layout/source/program.h"
#include "core/layout/source/syntax/preprocessor.h"

namespace faltung::layout {

using source::Symbols;

/// What could be read from a piece of C or CUDA.
struct SourceReading {
    /// Has passed `validate`. It has no plans if the text has none whose arguments are known.
    Setup setup;
    /// The names that the set-up waits for, in alphabetical order.
    std::vector<std::string> missingSymbols;
    std::vector<Origin> unreadLines;
    /// Mistakes that a set-up cannot express.
    std::vector<Finding> findings;
    /// The text is a fragment, or its host code does arithmetic on the data that was not followed.
    bool mayScaleElsewhere = false;
    /// Where the set-up's parts stand in the text: one for each of its buffers, plans and steps.
    std::vector<source::Site> bufferSites;
    std::vector<source::Site> planSites;
    std::vector<source::Site> stepSites;
};

/// Never runs the code, and takes a bounded time. Throws InputError for a text that is too long or too
/// involved, and for a size that is negative, zero or absurd.
SourceReading readSource(std::string_view text, const Symbols& symbols = {});

} // namespace faltung::layout
