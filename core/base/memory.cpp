#include "core/base/memory.h"

#include "core/base/error.h"

#include <array>
#include <fmt/format.h>
#include <new>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace faltung {

Index physicalMemoryBytes() {
#ifdef _WIN32
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return static_cast<Index>(status.ullTotalPhys);
#else
    return Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
#endif
}

std::shared_ptr<void> allocateHost(Index bytes) {
    constexpr Index hugePageBytes = Index{2} << 20;
    const bool isLarge = bytes >= 2 * hugePageBytes;
    const auto alignment = std::align_val_t(isLarge ? hugePageBytes : 64);
    void* memory =
        isLarge && bytes > physicalMemoryBytes() ? nullptr : operator new(bytes, alignment, std::nothrow);
    if (memory == nullptr) {
        throw OutOfMemory(fmt::format("not enough memory for an array of {}; this machine has {}",
                                      formatBytes(bytes), formatBytes(physicalMemoryBytes())));
    }
#ifdef MADV_HUGEPAGE
    // Faulting in small pages costs more than transforming them.
    if (isLarge) {
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return {memory, [alignment](void* block) { operator delete(block, alignment); }};
}

std::string formatBytes(Index bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit > 0 && amount < 100 ? 1 : 0, units.at(unit));
}

} // namespace faltung
