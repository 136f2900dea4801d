#include "gpu/runtime/staging.h"

#include "core/base/parallel.h"

#include <cstring>

namespace faltung {

const void* Staging::fill(const void* from, Index bytes) {
    if (bytes > m_capacity) {
        // With room to spare, so that a stroke seldom has to lock more on its way.
        const Index capacity = lesser(greater(4 * bytes, Index{1} << 20), mostBytes);
        m_memory.reset();
        m_capacity = 0;
        void* memory = nullptr;
        check(cudaMallocHost(&memory, capacity), "lock host memory");
        m_memory.reset(memory);
        m_capacity = capacity;
    }
    parallelFor(bytes, 1 << 19, [&](Index begin, Index end) {
        std::memcpy(static_cast<char*>(m_memory.get()) + begin, static_cast<const char*>(from) + begin,
                    end - begin);
    });
    return m_memory.get();
}

} // namespace faltung
