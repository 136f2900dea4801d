#pragma once

namespace faltung::tracer {

/// cuFFT's own function of that name, as the code at `caller` would have found it without the tracer.
/// Null if no cuFFT is loaded.
void* realFunction(const char* name, const void* caller);

} // namespace faltung::tracer
