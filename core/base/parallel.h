#pragma once

#include "core/base/index.h"

#include <functional>

namespace faltung {

/// Calls `body(begin, end)` on pieces of [0, count) across the cores, and waits. A range of at most
/// `grain` is not split. An exception from the body is rethrown here.
void parallelFor(Index count, Index grain, const std::function<void(Index, Index)>& body);

int threadCount();

} // namespace faltung
