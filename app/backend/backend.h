#pragma once

#include "core/engine/engine.h"

#include <filesystem>

namespace faltung {

/// The folder that holds the CUDA module and the tracer. Needs the QCoreApplication.
std::filesystem::path moduleFolder();

/// Backend::Cuda throws DeviceError, with the reason, where Backend::Auto falls back to the CPU.
/// Starting CUDA can take a second.
std::shared_ptr<Engine> openEngine(Backend backend);

} // namespace faltung
