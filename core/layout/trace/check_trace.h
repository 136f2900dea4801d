#pragma once

#include "core/layout/finding.h"
#include "core/layout/trace/pipelines.h"

namespace faltung::layout {

namespace trace {

/// Adds to the verdict on a pipeline's set-up what the captured values and cuFFT's own answers show.
void annotate(const Trace& trace, const Pipeline& pipeline, const Setup& setup, Verdict& verdict);

/// The verdict on all pipelines. `intent` applies to those with as many values as its shape, or to the
/// only one.
Verdict check(const Trace& trace, const Intent& intent = {});

/// Such as "2: cufftExecR2C in place, plan1: R2C, n {6, 4}, batch 1".
std::string describeCall(const Trace& trace, std::size_t number);

} // namespace trace

bool isTraceFile(const std::filesystem::path& path);

/// Throws InputError for a trace with no call in it, which can be neither right nor wrong.
Verdict checkTraceFile(const std::filesystem::path& path, const trace::Intent& intent = {});

} // namespace faltung::layout
