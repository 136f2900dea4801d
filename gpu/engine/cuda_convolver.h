#pragma once

#include "core/engine/engine.h"
#include "gpu/engine/fast/card_plan.h"

namespace faltung {

/// The quickest way to the result on the card.
std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel);

/// One of card::possiblePlans, for tests and benchmarks.
std::unique_ptr<Convolver> makeCudaConvolver(const Geometry& geometry, const Field& kernel,
                                             const card::Plan& plan);

card::Limits limitsOfCard();

} // namespace faltung
