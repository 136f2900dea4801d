#pragma once

#include "core/layout/diagnose/diagnose.h"
#include "core/layout/diagnose/inquiry.h"

namespace faltung::layout::diagnosis {

/// Further mistakes to try where the two arrays alone settle nothing.
using Suspects = std::function<void(Inquiry&)>;

/// Lines the arrays up, tries every symptom and then the suspects, and words the outcome.
Diagnosis compare(const Array& got, const Array& expected, Engine& engine, Tolerance tolerance,
                  const Suspects& suspects = {});

/// The error `unexplained`, with what can be seen of the difference. Only facts go into it.
Finding unexplained(const Inquiry& inquiry, bool haveInputs);

} // namespace faltung::layout::diagnosis
