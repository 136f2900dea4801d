#pragma once

#include "core/engine/plans/dense_execution.h"
#include "core/layout/model/flow.h"

namespace faltung::layout {

/// Stands for an allocation. It holds all that any step addresses and a guard beyond, so nothing is overrun,
/// and it remembers which bytes cuFFT has left undefined. Offsets count elements from an access's pointer.
class GuardedBuffer {
public:
    GuardedBuffer(Index addressedBytes, Poison poison);

    std::byte* at(const Access& access, Index offset = 0) { return m_bytes.data() + byteOf(access, offset); }
    PlanOperand operand(const Access& access) { return {m_bytes, access.offsetBytes}; }

    std::complex<double> load(const Access& access, Index offset) const;
    void store(const Access& access, Index offset, std::complex<double> value, bool isUndefined);

    bool isUndefined(const Access& access, Index offset) const;
    void setUndefined(const Access& access, Index offset, bool isUndefined);
    void setUndefined(const Access& access, bool isUndefined);

    void copyFrom(const GuardedBuffer& source, Index sourceByte, Index byte, Index count);
    void zeroFrom(Index byte);
    bool isGuardIntact() const;

private:
    static Index byteOf(const Access& access, Index offset) {
        return access.offsetBytes + offset * access.element.bytes();
    }

    std::byte m_poison;
    std::vector<std::byte> m_bytes;
    std::vector<std::uint8_t> m_isUndefined;
};

} // namespace faltung::layout
