#pragma once

#include "core/layout/source/read_source.h"

namespace faltung::layout {

/// Adds to the verdict on a set-up what only its source can: the replacement of each cited line, and the
/// mistakes that a set-up cannot express. `setup` is the reading's own, perhaps edited since.
void annotate(const SourceReading& reading, const Setup& setup, Verdict& verdict);

/// The text with the replacements of the verdict's errors. Of two for one line, the first is taken.
std::string withReplacements(std::string text, const Verdict& verdict);

/// Reads, checks and annotates. Throws InputError also where no plan can be worked out.
Verdict checkSource(std::string_view text, const Symbols& symbols = {});

} // namespace faltung::layout
