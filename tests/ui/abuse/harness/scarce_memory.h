#pragma once

#include "core/base/index.h"

namespace faltung::test {

/// While it lives, the product's allocations fail as they do on a machine that has run out of memory. There
/// is one at a time.
class ScarceMemory {
public:
    ScarceMemory() = default;
    ScarceMemory(const ScarceMemory&) = delete;
    ScarceMemory& operator=(const ScarceMemory&) = delete;
    ~ScarceMemory();

    void refuseArraysOver(Index bytes);

    /// Grants `count` more arrays or blocks of 8 kB or more off the GUI thread, and refuses the one after.
    void refuseOneAfter(int count);
    bool hasRefusedIt() const;
};

} // namespace faltung::test
