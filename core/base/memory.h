#pragma once

#include "core/base/index.h"

#include <memory>
#include <string>

namespace faltung {

Index physicalMemoryBytes();

/// Uninitialised host memory, aligned for any vector instruction. Throws OutOfMemory, also for a size
/// beyond the machine's memory, which the system might grant and then kill the process for using.
std::shared_ptr<void> allocateHost(Index bytes);

/// Such as "1.5 GB", in powers of 1024.
std::string formatBytes(Index bytes);

} // namespace faltung
