#include "core/layout/model/memory/memory_map.h"
#include "tests/core/layout/fixtures/setups.h"

#include <gtest/gtest.h>

namespace faltung::layout {
namespace {

/// One letter for each cell, in capitals past the allocation.
std::string picture(const MemoryMap& map, std::size_t lane, Index first, Index count) {
    std::string letters;
    for (Index offset = first; offset < first + count; ++offset) {
        const Cell cell = map.cellAt(map.lanes().at(lane), offset);
        letters += (cell.isPastEnd ? "DMUCPG" : "dmucpg")[static_cast<int>(cell.kind)];
    }
    return letters;
}

TEST(MemoryMap, ShowsDenseRowsReadAtThePaddedPitch) {
    const MemoryMap map(test::example("a-"));
    EXPECT_EQ(picture(map, 0, 20, 8), "ddddgggg");
    EXPECT_EQ(picture(map, 1, 0, 37), "ddddppmmmmppmmmmppmmmmppuuuuppuuUUPPG");
    EXPECT_EQ(map.cellAt(map.lanes()[1], 6).writtenAs, (Shape{0, 1, 2}));
    EXPECT_EQ(map.extentBytes(0), 144);
}

TEST(MemoryMap, ShowsTheSlotThatIsNeverWritten) {
    const MemoryMap map(test::example("c-"));
    EXPECT_EQ(picture(map, 2, 92, 8), "dddpDDDP");
    EXPECT_EQ(picture(map, 3, 0, 8), "dddummmu");
    const auto [symbols, numbers] = addressFormula(map.lanes()[2], {7, 3, 2});
    EXPECT_EQ(symbols, "b * odist + (x * onembed[1] + y) * ostride");
    EXPECT_EQ(numbers, "7 * 16 + (3 * 4 + 2) * 1 = element 126, at byte 126 * 16 = 2016");
}

TEST(MemoryMap, ShowsCollisions) {
    EXPECT_EQ(picture(MemoryMap(test::example("overlap")), 2, 0, 11), "dddcddcdddg");
}

TEST(MemoryMap, FindsAnElementAmongBillions) {
    const MemoryMap map(test::singleTransform({TransformType::R2C, {8192, 8192}, 64}, true));
    const Shape index{63, 8000, 8191};
    const Lane& lane = map.lanes()[1];
    const Index offset = (Index{63} * 8192 + 8000) * 8194 + 8191;
    EXPECT_EQ(map.cellAt(lane, offset).indices, std::vector<Shape>{index});
    EXPECT_EQ(map.cellAt(lane, offset + 1).kind, CellKind::Padding);
}

} // namespace
} // namespace faltung::layout
