#pragma once

#include "core/array/field.h"

namespace faltung {

/// A 1D impulse response at another sample rate, scaled so that it keeps its gain at every frequency.
Field resampledResponse(const Field& response, double fromRate, double toRate);

} // namespace faltung
