#pragma once

#include "core/layout/setup.h"

/// Questions about lattices and plans, answered without visiting their elements.
namespace faltung::layout {

/// The product of the sizes, which must not overflow.
Index volumeOf(const Shape& shape);

/// Row-major with no gaps. `counts` starts with the batch.
Lattice denseLattice(const Shape& counts);

Index offsetOf(const Lattice& lattice, const Shape& index);

/// One past the last element.
Index spanOf(const Lattice& lattice);

/// The counts of one signal, without the batch.
Shape signalShape(const Lattice& lattice);

/// Up to `most` indices whose element lies at `offset`.
std::vector<Shape> indicesAt(const Lattice& lattice, Index offset, std::size_t most = 1);

struct Overlap {
    enum class Answer { No, Yes, Undecided };
    Answer answer = Answer::No;
    /// Two indices that share an address.
    Shape first;
    Shape second;

    explicit operator bool() const { return answer == Answer::Yes; }
};

/// Exact for two axes and for nested ones. The search through others is bounded, and may end undecided.
Overlap findOverlap(const Lattice& lattice);

/// Whether two lattices, whose elements are `bytes` wide and start `startByte` into one buffer, share a byte.
struct PlacedLattice {
    Lattice lattice;
    Index bytes = 1;
    Index startByte = 0;
};
Overlap::Answer intersect(const PlacedLattice& a, const PlacedLattice& b);

/// Whether each row's result replaces that row's input and no other, as an in-place transform needs.
bool isSafeInPlace(const FftPlan& plan);

/// The innermost axis on which an in-place plan's real side has less room than its spectrum takes.
std::optional<std::size_t> crampedAxis(const FftPlan& plan);

/// Whether the result in place is undefined. cuFFT copes with two layouts in one transform, but not across a
/// batch.
bool racesInPlace(const FftPlan& plan);

/// The arguments under which cuFFT addresses this lattice, where there are any.
std::optional<Embedding> embeddingOf(const Lattice& lattice);

/// The embedding that spells out what a NULL embed means.
Embedding packedEmbedding(const FftPlan& plan, Side side, bool isInPlace);

/// The distance at which signals follow one another in an explicit embed, with room for all that it holds.
Index embeddedDistance(const FftPlan& plan, Side side);

bool canMake(Planner planner, const FftPlan& plan);

/// cuFFT's names for one side's embed, stride and distance.
constexpr std::array<const char*, 3> argumentNames(Side side) {
    return side == Side::Input ? std::array{"inembed", "istride", "idist"}
                               : std::array{"onembed", "ostride", "odist"};
}

constexpr Side opposite(Side side) {
    return side == Side::Input ? Side::Output : Side::Input;
}

inline constexpr std::array bothSides{Side::Input, Side::Output};

} // namespace faltung::layout
