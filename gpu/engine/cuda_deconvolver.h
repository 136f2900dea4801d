#pragma once

#include "core/engine/engine.h"

namespace faltung {

std::unique_ptr<Deconvolver> makeCudaDeconvolver(Method method, const Blur& blur);

} // namespace faltung
