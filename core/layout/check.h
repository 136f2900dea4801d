#pragma once

#include "core/layout/finding.h"

namespace faltung::layout {

/// Finds the mistakes of a set-up, in a time that does not depend on its sizes. Each finding cites the
/// parts that its fix changes, where they have an origin. Throws InputError as `validate` does.
Verdict check(const Setup& setup);

/// The set-up with a finding's fix, and with the fixes of the errors that this one brings about: padding
/// the rows also enlarges the buffer.
Setup withFix(const Setup& setup, const Finding& finding);

/// The set-up with every error fixed that has a fix.
Setup withAllFixes(Setup setup);

} // namespace faltung::layout
