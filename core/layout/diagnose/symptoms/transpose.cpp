#include "core/layout/diagnose/symptoms.h"

#include <fmt/ranges.h>

namespace faltung::layout::diagnosis {

namespace {

/// The array with its axes in another order, read without copying it.
struct Transposition {
    Index3 size;
    Index3 strides;

    Transposition(const Index3& original, const std::array<int, 3>& order) {
        const Index3 dense{{original[1] * original[2], original[2], 1}};
        for (int axis = 0; axis < 3; ++axis) {
            size[axis] = original[order.at(axis)];
            strides[axis] = dense[order.at(axis)];
        }
    }

    Index sourceOf(Index offset) const {
        const Index3 at = size.positionOf(offset);
        return at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2];
    }
};

void tryOtherShape(Inquiry& inquiry) {
    const Shape& got = inquiry.got().array().shape();
    const Shape& expected = inquiry.expected().array().shape();
    const auto fit = inquiry.fit(Inquiry::valuesOf(inquiry.expected()));
    if (got == expected || !fit || !std::ranges::is_permutation(got, expected)) {
        return;
    }
    inquiry.accept(*fit, {{.kind = "swapped-dimensions",
                           .message = fmt::format("The values are right and in the right order, but they are "
                                                  "taken as {} where they are {}.",
                                                  formatShape(got), formatShape(expected)),
                           .fix = fmt::format("Give the sizes slowest axis first, rows before columns: {}.",
                                              fmt::join(expected, ", "))}});
}

} // namespace

void tryTranspose(Inquiry& inquiry) {
    const Samples& expected = inquiry.expected();
    if (expected.rank() < 2 || inquiry.got().count() != expected.count()) {
        return;
    }
    tryOtherShape(inquiry);
    const auto attempt = [&](const Transposition& view, const std::string& message) {
        const auto fit = inquiry.fit([&](Index i) { return expected[view.sourceOf(i)]; });
        if (fit && fit->telling > 0) {
            inquiry.accept(*fit,
                           {{.kind = "column-major",
                             .message = message,
                             .fix = "cuFFT and C keep the last index fastest; Fortran, MATLAB and cuBLAS "
                                    "the first. Reverse the sizes in the plan, or read the array in the "
                                    "order in which it was written."}});
        }
    };
    std::array<int, 3> order{0, 1, 2};
    const auto firstAxis = order.begin() + 3 - expected.rank();
    while (std::next_permutation(firstAxis, order.end())) {
        const Transposition view(expected.size(), order);
        const std::string shape = formatShape(expected.array().shape());
        attempt(view, expected.rank() == 2
                          ? fmt::format("The {} array is transposed: it was stored column by column.", shape)
                          : fmt::format("The {} array is transposed: its axes come in the order {}.", shape,
                                        fmt::join(order, ", ")));
        // The opposite slip: right memory, taken for an array of the other order.
        if (std::is_sorted(firstAxis, order.end(), std::greater())) {
            attempt(Transposition(view.size, order),
                    fmt::format("The {} array is transposed: it was stored row by row, and read column by "
                                "column.",
                                shape));
        }
    }
}

} // namespace faltung::layout::diagnosis
