#pragma once

#include "core/base/index.h"

#include <string_view>

/// The trace file, as the tracer writes it and `readTrace` reads it.
///
/// After the line `faltung-trace VERSION` come records. Each is one line, a kind and then `key=value`
/// fields, and a record with a `size` is followed by that many bytes. Records are only ever appended, each
/// with one system call, so that a crash leaves all but perhaps the last one whole. A reader passes over
/// kinds and keys that it does not know. `process` tells apart the numbers of different processes.
///
///     command  size                           the command line
///     linked                                  the process loads cuFFT as a shared library
///     plan     id function status types n batch inembed istride idist onembed ...
///     exec     id plan function direction in in-base in-bytes out out-base out-bytes pooled callback
///     data     exec side size                 from the pointer on: `in` before the call, `out` after it
///     done     exec status
///     omitted  what                           calls or multi-gpu
///     exit     status | signal
namespace faltung::layout::trace {

constexpr std::string_view signature = "faltung-trace ";
constexpr Index formatVersion = 1;

/// The environment variables through which the command instructs the tracer.
constexpr const char* pathVariable = "FALTUNG_TRACE";
constexpr const char* captureVariable = "FALTUNG_TRACE_CAPTURE_BYTES";

/// A call with the same plan, pointers and direction as an earlier one is not recorded again.
constexpr Index mostCalls = 1000;
constexpr Index defaultCaptureBytes = Index{256} << 20;
/// One capture takes at most this part of the whole, so that later calls get their turn.
constexpr Index leastCaptures = 8;

} // namespace faltung::layout::trace
