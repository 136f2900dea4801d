#include "tests/gpu/tracer/mock/mock.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace {

std::mutex mutex;
std::map<const char*, std::size_t, std::greater<>> allocations;

} // namespace

extern "C" {

float* mockAllocate(std::size_t bytes) {
    void* memory = std::memset(std::aligned_alloc(256, (bytes + 255) / 256 * 256), 0, bytes);
    const std::scoped_lock lock(mutex);
    allocations[static_cast<char*>(memory)] = bytes;
    return static_cast<float*>(memory);
}

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
int cuMemGetAddressRange_v2(const char** base, std::size_t* bytes, const char* pointer) {
    const std::scoped_lock lock(mutex);
    const auto found = allocations.lower_bound(pointer);
    if (found == allocations.end() || pointer >= found->first + found->second) {
        return 1;
    }
    *base = found->first;
    *bytes = found->second;
    return 0;
}

int cuMemcpyDtoHAsync_v2(void* to, const char* from, std::size_t bytes, void* /*stream*/) {
    const char* base = nullptr;
    if (std::size_t size = 0;
        cuMemGetAddressRange_v2(&base, &size, from) != 0 || from + bytes > base + size) {
        std::abort();
    }
    std::memcpy(to, from, bytes);
    return 0;
}
// NOLINTEND(readability-identifier-naming)

int cuStreamIsCapturing(void* /*stream*/, int* status) {
    return *status = 0;
}

int cuStreamSynchronize(void* /*stream*/) {
    return 0;
}
}
