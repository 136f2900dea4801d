#pragma once

#include "core/engine/engine.h"

namespace faltung {

std::shared_ptr<Engine> makeCpuEngine();

} // namespace faltung
