#pragma once

#include "core/data/file_options.h"

namespace faltung {

/// Throws the exception that is being handled again, with the file's name before its message.
[[noreturn]] void rethrowNaming(const Path& path);

/// Runs `job`, and puts the file's name before any failure, which keeps its type.
template <class Job>
auto naming(const Path& path, Job job) {
    try {
        return job();
    } catch (...) {
        rethrowNaming(path);
    }
}

} // namespace faltung
