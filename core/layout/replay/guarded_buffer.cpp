#include "core/layout/replay/guarded_buffer.h"

#include <cstring>

namespace faltung::layout {
namespace {

constexpr Index guardBytes = 4096;

/// All ones is a NaN at either precision.
constexpr std::byte nanByte{0xff};

} // namespace

GuardedBuffer::GuardedBuffer(Index addressedBytes, Poison poison)
    : m_poison(poison == Poison::Nan ? nanByte : std::byte{0}),
      m_bytes(addressedBytes + guardBytes, m_poison), m_isUndefined(addressedBytes) {}

std::complex<double> GuardedBuffer::load(const Access& access, Index offset) const {
    return loadElement(m_bytes.data() + byteOf(access, offset), access.element);
}

void GuardedBuffer::store(const Access& access, Index offset, std::complex<double> value, bool isUndefined) {
    storeElement(at(access, offset), access.element, value);
    setUndefined(access, offset, isUndefined);
}

bool GuardedBuffer::isUndefined(const Access& access, Index offset) const {
    return std::memchr(m_isUndefined.data() + byteOf(access, offset), 1, access.element.bytes()) != nullptr;
}

void GuardedBuffer::setUndefined(const Access& access, Index offset, bool isUndefined) {
    std::fill_n(m_isUndefined.begin() + byteOf(access, offset), access.element.bytes(), isUndefined);
}

void GuardedBuffer::setUndefined(const Access& access, bool isUndefined) {
    forEachElement(access.lattice, [&](Index, Index offset) { setUndefined(access, offset, isUndefined); });
}

void GuardedBuffer::copyFrom(const GuardedBuffer& source, Index sourceByte, Index byte, Index count) {
    std::memmove(m_bytes.data() + byte, source.m_bytes.data() + sourceByte, count);
    std::memmove(m_isUndefined.data() + byte, source.m_isUndefined.data() + sourceByte, count);
}

void GuardedBuffer::zeroFrom(Index byte) {
    const auto end = m_bytes.end() - guardBytes;
    std::fill(m_bytes.begin() + std::min<Index>(byte, end - m_bytes.begin()), end, std::byte{0});
}

bool GuardedBuffer::isGuardIntact() const {
    return std::count(m_bytes.end() - guardBytes, m_bytes.end(), m_poison) == guardBytes;
}

} // namespace faltung::layout
