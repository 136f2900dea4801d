#pragma once

#include <CLI/CLI.hpp>

#include <functional>

namespace faltung {

/// What a command does once its arguments are parsed. Returns the exit status; main turns an InputError
/// into status 2 and any other exception into 3.
using Action = std::function<int()>;

/// A subcommand. `declare` adds its arguments to the parser and returns what to do with them.
struct Command {
    const char* name;
    const char* summary;
    Action (*declare)(CLI::App& parser);
};

} // namespace faltung
