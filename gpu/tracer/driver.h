#pragma once

#include "core/base/index.h"

#include <optional>
#include <vector>

/// Questions to the CUDA driver that the traced program has loaded. None of them sets the program's last
/// error, and each gives nothing where the driver cannot answer.
namespace faltung::tracer {

struct Allocation {
    Index base = 0;
    Index bytes = 0;
    /// A range of addresses that the program maps piece by piece, and so only an upper bound.
    bool isReserved = false;
};

std::optional<Allocation> allocationOf(const void* pointer);

/// Waits for the stream, and copies device or managed memory. Empty while the stream records a graph.
std::vector<char> download(const void* pointer, Index bytes, void* stream);

} // namespace faltung::tracer
