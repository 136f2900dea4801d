#include "gpu/tracer/driver.h"

#include <cstddef>
#include <dlfcn.h>

namespace faltung::tracer {

namespace {

// From cuda.h, whose numbers never change.
constexpr int rangeStartAttribute = 11;
constexpr int rangeSizeAttribute = 12;
constexpr int relaxedCaptureMode = 2;

/// Whether the driver has the function, and it succeeds.
template <class... Arguments>
bool callDriver(const char* name, Arguments... arguments) {
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver == nullptr) {
        return false;
    }
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    const bool isDone = function != nullptr && function(arguments...) == 0;
    dlclose(driver);
    return isDone;
}

} // namespace

std::optional<Allocation> allocationOf(const void* pointer) {
    Allocation found;
    // cuMemGetAddressRange knows only one piece of a mapped range, and an array may span several.
    if (std::uint64_t piece = 0; callDriver("cuMemRetainAllocationHandle", &piece, pointer)) {
        callDriver("cuMemRelease", piece);
        found.isReserved = callDriver("cuPointerGetAttribute", &found.base, rangeStartAttribute, pointer) &&
                           callDriver("cuPointerGetAttribute", &found.bytes, rangeSizeAttribute, pointer);
        return found.isReserved ? std::optional(found) : std::nullopt;
    }
    return callDriver("cuMemGetAddressRange_v2", &found.base, &found.bytes, pointer) ? std::optional(found)
                                                                                     : std::nullopt;
}

std::vector<char> download(const void* pointer, Index bytes, void* stream) {
    if (int isRecording = 0; !callDriver("cuStreamIsCapturing", stream, &isRecording) || isRecording != 0) {
        return {};
    }
    std::vector<char> copy(bytes);
    // Waiting would otherwise spoil a graph that another stream is recording.
    int mode = relaxedCaptureMode;
    callDriver("cuThreadExchangeStreamCaptureMode", &mode);
    if (!callDriver("cuMemcpyDtoHAsync_v2", copy.data(), pointer, copy.size(), stream) ||
        !callDriver("cuStreamSynchronize", stream)) {
        copy.clear();
    }
    callDriver("cuThreadExchangeStreamCaptureMode", &mode);
    return copy;
}

} // namespace faltung::tracer
