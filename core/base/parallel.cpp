#include "core/base/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace faltung {

void parallelFor(Index count, Index grain, const std::function<void(Index, Index)>& body) {
    if (count <= 0) {
        return;
    }
    if (count <= grain) {
        body(0, count);
        return;
    }
    tbb::parallel_for(tbb::blocked_range<Index>(0, count, greater<Index>(grain, 1)),
                      [&](const auto& range) { body(range.begin(), range.end()); });
}

int threadCount() {
    return tbb::this_task_arena::max_concurrency();
}

} // namespace faltung
