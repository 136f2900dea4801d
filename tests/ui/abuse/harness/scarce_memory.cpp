#include "tests/ui/abuse/harness/scarce_memory.h"

#include <atomic>
#include <new>
#include <unistd.h>

namespace faltung::test {

namespace {

constexpr Index unlimited = INT64_MAX;
constexpr std::size_t smallestBlockBytes = 8 << 10;

constinit std::atomic<Index> largestArrayBytes = unlimited;
constinit std::atomic<Index> grantsLeft = unlimited;

/// Relaxed, lest it order the threads and so hide their races.
bool isTheOneToRefuse() {
    return gettid() != getpid() && grantsLeft.fetch_sub(1, std::memory_order_relaxed) == 0;
}

} // namespace

// The linker sends this program's calls of operator new here. Arrays use the aligned form.
void* realNew(std::size_t) asm("__real__Znwm");
void* wrappedNew(std::size_t) asm("__wrap__Znwm");
void* realAlignedNew(std::size_t, std::align_val_t,
                     const std::nothrow_t&) asm("__real__ZnwmSt11align_val_tRKSt9nothrow_t");
void* wrappedAlignedNew(std::size_t, std::align_val_t,
                        const std::nothrow_t&) asm("__wrap__ZnwmSt11align_val_tRKSt9nothrow_t");

void* wrappedNew(std::size_t bytes) {
    return bytes >= smallestBlockBytes && isTheOneToRefuse() ? throw std::bad_alloc() : realNew(bytes);
}

void* wrappedAlignedNew(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t& tag) {
    const bool isRefused =
        static_cast<Index>(bytes) > largestArrayBytes.load(std::memory_order_relaxed) || isTheOneToRefuse();
    return isRefused ? nullptr : realAlignedNew(bytes, alignment, tag);
}

ScarceMemory::~ScarceMemory() {
    largestArrayBytes = grantsLeft = unlimited;
}

void ScarceMemory::refuseArraysOver(Index bytes) {
    largestArrayBytes = bytes;
}

void ScarceMemory::refuseOneAfter(int count) {
    grantsLeft = count;
}

bool ScarceMemory::hasRefusedIt() const {
    return grantsLeft < 0;
}

} // namespace faltung::test
