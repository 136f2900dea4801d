#pragma once

#include "gpu/runtime/handles.h"

namespace faltung {

/// Page-locked host memory that kernels read in place. All cores fill it at once, which is several times as
/// fast as the driver's own copy from pageable memory.
class Staging {
public:
    /// Locking more would take longer than it saves.
    static constexpr Index mostBytes = Index{32} << 20;

    /// Returns where kernels find the copy. None may still be reading the last one.
    const void* fill(const void* from, Index bytes);

private:
    std::unique_ptr<void, DestroyWith<cudaFreeHost>> m_memory;
    Index m_capacity = 0;
};

} // namespace faltung
