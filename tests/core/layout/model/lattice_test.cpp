#include "core/engine/plans/dense_execution.h"
#include "core/layout/model/memory/lattice.h"
#include "tests/support/arrays.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

namespace faltung::layout {
namespace {

Lattice randomLattice(std::mt19937& random) {
    Lattice lattice;
    for (Index axes = test::between(2, 4, random); axes > 0; --axes) {
        lattice.counts.push_back(test::between(1, 4, random));
        lattice.steps.push_back(test::between(0, 40, random));
    }
    return lattice;
}

TEST(Lattice, OverlapAndLookupAgreeWithEnumeration) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 3000; ++trial) {
        const Lattice lattice = randomLattice(random);
        std::map<Index, std::size_t> hits;
        forEachElement(lattice, [&](Index, Index offset) { ++hits[offset]; });
        ASSERT_EQ(spanOf(lattice), hits.rbegin()->first + 1);

        const Overlap overlap = findOverlap(lattice);
        ASSERT_EQ(overlap.answer,
                  std::ssize(hits) < volumeOf(lattice.counts) ? Overlap::Answer::Yes : Overlap::Answer::No);
        if (overlap) {
            ASSERT_NE(overlap.first, overlap.second);
            ASSERT_EQ(offsetOf(lattice, overlap.first), offsetOf(lattice, overlap.second));
        }
        const Index offset = test::between(-2, spanOf(lattice) + 2, random);
        ASSERT_EQ(indicesAt(lattice, offset, 1000).size(), hits[offset]);
    }
}

TEST(Lattice, IntersectionAgreesWithEnumeration) {
    std::mt19937 random(2);
    const auto bytesOf = [](const PlacedLattice& placed) {
        std::set<Index> bytes;
        forEachElement(placed.lattice, [&](Index, Index offset) {
            for (Index byte = 0; byte < placed.bytes; ++byte) {
                bytes.insert(placed.startByte + offset * placed.bytes + byte);
            }
        });
        return bytes;
    };
    for (int trial = 0; trial < 500; ++trial) {
        const PlacedLattice a{randomLattice(random), 4, test::between(0, 200, random)};
        const PlacedLattice b{randomLattice(random), 8, test::between(0, 200, random)};
        const std::set<Index> first = bytesOf(a);
        const bool meet = std::ranges::any_of(bytesOf(b), [&](Index byte) { return first.contains(byte); });
        ASSERT_EQ(intersect(a, b), meet ? Overlap::Answer::Yes : Overlap::Answer::No);
    }
}

TEST(Lattice, HugeInterleavedBatchesAreDecided) {
    constexpr Index batch = 1 << 20;
    EXPECT_EQ(findOverlap({{batch, 8192, 8192}, {1, 8192 * batch, batch}}).answer, Overlap::Answer::No);
    EXPECT_EQ(findOverlap({{batch + 1, 8192, 8192}, {1, 8192 * batch, batch}}).answer, Overlap::Answer::Yes);
}

} // namespace
} // namespace faltung::layout
