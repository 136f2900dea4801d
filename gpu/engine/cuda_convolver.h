#pragma once

#include "core/engine/engine.h"

namespace faltung {

/// The quickest way to the result on the card.
std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel);

} // namespace faltung
