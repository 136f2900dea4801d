#pragma once

#include "core/engine/engine.h"

namespace faltung {

/// Starts CUDA on the first card and describes it. Throws DeviceError where there is no driver, no card,
/// or one that is too old.
EngineInfo openCard();

} // namespace faltung
