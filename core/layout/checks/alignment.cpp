#include "core/layout/checks/inspection.h"

namespace faltung::layout {
namespace {

void movePointer(Setup& setup, const Pointer& from, Index offsetBytes) {
    for (Step& step : setup.steps) {
        for (Pointer* pointer : pointersOf(step.action)) {
            if (*pointer == from) {
                pointer->offsetBytes = offsetBytes;
            }
        }
    }
}

} // namespace

void checkAlignment(Inspection& inspection) {
    for (const Transform& transform : inspection.transforms()) {
        const ElementType complex{transform.fft.precision(), Domain::Complex};
        const Index alignment = complex.bytes();
        for (const Side side : bothSides) {
            const Pointer& pointer = side == Side::Input ? transform.exec.input : transform.exec.output;
            if (pointer.offsetBytes % alignment == 0) {
                continue;
            }
            const Index aligned = divideUp(pointer.offsetBytes, alignment) * alignment;
            const Access& access = transform.on(side);
            inspection.report(
                {.kind = "misaligned",
                 .message = fmt::format(
                     "The address {} is {} mod {}. Both pointers of a {} transform, a real one too, "
                     "need the alignment of {}, or cuFFT returns CUFFT_INVALID_VALUE.",
                     pointerText(pointer), pointer.offsetBytes % alignment, alignment,
                     nameOf(transform.fft.type), typeName(complex)),
                 .fix = fmt::format("Align it to {} bytes: start the array at byte {}.", alignment, aligned),
                 .apply = [pointer, aligned](Setup& setup) { movePointer(setup, pointer, aligned); },
                 .mark = markElement(access, Shape(access.lattice.counts.size(), 0))});
        }
    }
}

} // namespace faltung::layout
