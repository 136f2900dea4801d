#pragma once

#include "core/engine/presenter.h"

namespace faltung {

/// Throws DeviceError where the current OpenGL context is not on the card that CUDA uses.
std::unique_ptr<Presenter> makeGlPresenter();

} // namespace faltung
