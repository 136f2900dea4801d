#pragma once

#include "core/layout/model/flow.h"

namespace faltung::layout {

enum class CellKind {
    Data,
    /// Read as one element, and written as another.
    Misread,
    /// Read, though nobody has written it.
    Unwritten,
    /// Several elements lie here.
    Collision,
    /// After the end of a row.
    Padding,
    /// Any other memory that the step leaves alone.
    Gap
};

/// One element's worth of memory, as one step sees it.
struct Cell {
    CellKind kind = CellKind::Gap;
    /// The elements that lie here: none, one, or two of a collision.
    std::vector<Shape> indices;
    /// Of a misread: the element that was put here.
    Shape writtenAs;
    bool isPastEnd = false;
};

/// What one step reads or writes in one buffer.
struct Lane {
    Access access;
    /// How the array that it reads was laid down, where that is known.
    std::optional<Access> source;
    /// Such as "cuFFT reads".
    std::string title;
    /// Of a transform: the plan's side, for the address formula.
    std::optional<Embedding> embedding;
};

/// Tells what lies at any address of a set-up, in a time that does not depend on its sizes.
class MemoryMap {
public:
    MemoryMap() = default;
    explicit MemoryMap(Setup setup);

    const Setup& setup() const { return m_setup; }
    /// In the order of the steps.
    const std::vector<Lane>& lanes() const { return m_lanes; }

    /// The allocation and all that any step addresses.
    Index extentBytes(int buffer) const { return m_extents[buffer]; }

    /// `offset` counts the lane's elements from its pointer, and may be negative.
    Cell cellAt(const Lane& lane, Index offset) const;

private:
    bool isWritten(const Access& read, Index byte) const;

    Setup m_setup;
    std::vector<Lane> m_lanes;
    Shape m_extents;
};

/// The address of an element, first in cuFFT's or the set-up's words and then with the numbers filled in.
std::array<std::string, 2> addressFormula(const Lane& lane, const Shape& index);

} // namespace faltung::layout
