#pragma once

#include "app/command.h"

namespace faltung {

/// The arguments of `faltung` without a command. The action makes the application object itself.
Action declareWindow(CLI::App& parser, char** argv);

} // namespace faltung
