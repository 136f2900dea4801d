#pragma once

#include <functional>

namespace faltung {

/// Told the finished fraction of a long job, on the job's own thread. It cancels by throwing Cancelled.
using Progress = std::function<void(double)>;

inline void ignoreProgress(double /*fraction*/) {}

} // namespace faltung
