#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

/// The counts that come of sizing a loop or a buffer by the wrong side of a real transform.
std::vector<Index> mistakenCounts(const Samples& expected) {
    const Index columns = expected.size()[2];
    const Index rows = expected.count() / columns;
    if (!expected.array().isComplex()) {
        return {expected.count() / 2, expected.count() / 2 + 1, rows * (columns / 2 + 1)};
    }
    return {rows * (columns - 1), rows * (columns - 1) + 1, rows * (2 * columns - 1) / 2,
            expected.count() / 2};
}

void tryUnscaledTail(Inquiry& inquiry, Index first) {
    const Samples& expected = inquiry.expected();
    const std::array<Index, 2> probes{first, expected.count() - 1};
    const auto tail =
        inquiry.fit([&](Index i) { return i >= first ? std::optional(expected[i]) : std::nullopt; }, probes);
    if (!tail || !tail->scale || tail->compared < 2) {
        return;
    }
    inquiry.accept(
        {.compared = expected.count()},
        {{.kind = "partial-product",
          .message = fmt::format("The first {} values are right, and the other {} are the right ones "
                                 "times {:g}: the scaling loop stops early.",
                                 first, tail->compared, tail->scale->factor),
          .fix = fmt::format("Run the loop over all {} values.", expected.count())}});
}

void tryLostTail(Inquiry& inquiry, Index count) {
    const Samples& expected = inquiry.expected();
    const auto fit =
        inquiry.fit([&](Index i) { return i < count ? std::optional(expected[i]) : std::nullopt; });
    if (!fit || count < 2 || fit->skippedWrong == 0 || fit->skippedBlank < fit->skipped) {
        return;
    }
    inquiry.accept(*fit,
                   {{.kind = "buffer-too-small",
                     .message = fmt::format("The first {} values are right, and the last {} never arrived: "
                                            "a buffer or a copy was sized for the wrong type or count.",
                                            count, fit->skipped),
                     .fix = fmt::format("Allocate and copy all {} values.", expected.count())}});
}

} // namespace

void tryShortLoop(Inquiry& inquiry) {
    if (!inquiry.haveSameShape()) {
        return;
    }
    const Samples& expected = inquiry.expected();
    Index right = 0;
    while (right < expected.count() && inquiry.agrees(inquiry.got()[right], expected[right])) {
        ++right;
    }
    if (right >= 2 && right < expected.count()) {
        tryUnscaledTail(inquiry, right);
    }
    for (const Index count : mistakenCounts(expected)) {
        tryLostTail(inquiry, count);
    }
}

void tryOtherPrecision(Inquiry& inquiry) {
    const Array& got = inquiry.got().array();
    const Samples& expected = inquiry.expected();
    const bool isSingle = got.precision() == Precision::Float32;
    const Precision other = isSingle ? Precision::Float64 : Precision::Float32;
    if (inquiry.isSettled() || got.bytes() < 32) {
        return;
    }
    const Samples actual(reinterpreted(got, other, expected.array().domain()));
    const Inquiry asOther(actual, expected, inquiry.engine(), inquiry.tolerance());
    const auto fit = asOther.fit(Inquiry::valuesOf(expected));
    if (!fit || fit->compared < 3 || actual.peak() == 0 ||
        magnitude(expected[0]) + magnitude(expected[1]) == 0) {
        return;
    }
    const auto [held, taken] = isSingle ? std::pair("float64", "float32") : std::pair("float32", "float64");
    inquiry.accept(*fit,
                   {{.kind = "precision-mismatch",
                     .message = fmt::format("The bytes are the right values as {}, but they are read as {}.",
                                            held, taken),
                     .fix = fmt::format("Read them as {}. R2C, C2R and C2C work in float32; D2Z, Z2D and "
                                        "Z2Z in float64.",
                                        held)}});
}

} // namespace faltung::layout::diagnosis
