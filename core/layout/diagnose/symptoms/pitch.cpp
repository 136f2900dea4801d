#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

/// The expected array as a run of rows, or of planes.
struct Slices {
    const char* noun;
    Index length = 0;
    Index count = 0;
};

/// Offsets of strong values, in the first row and in the first later one that has any. A wrong pitch
/// moves the latter, so they tell pitches apart even in an array that is mostly zero.
std::vector<Index> landmarks(const Samples& expected, Index rowLength) {
    constexpr std::size_t perPart = 4;
    std::vector<Index> offsets;
    for (const auto& [begin, end] : {std::pair<Index, Index>(0, rowLength), {rowLength, expected.count()}}) {
        const std::size_t wanted = offsets.size() + perPart;
        for (Index i = begin; i < end && offsets.size() < wanted; ++i) {
            if (magnitude(expected[i]) > expected.spread() / 4) {
                offsets.push_back(i);
            }
        }
    }
    return offsets;
}

std::string adviceFor(const Inquiry& inquiry, const Slices& rows, Index pitch, Index wanted) {
    const bool isComplex = inquiry.expected().array().isComplex();
    std::string advice =
        fmt::format("Read them {} apart, or set the plan's embed and distance to match.", wanted);
    if (!isComplex && pitch == 2 * (rows.length / 2 + 1)) {
        advice += fmt::format(" In place, cuFFT pads every real row of {} to {}.", rows.length, pitch);
    } else if (isComplex && pitch / 2 + 1 == rows.length) {
        advice += fmt::format(" A real row of {} has {} bins, and the complex side's embed counts those.",
                              pitch, rows.length);
    }
    return advice;
}

/// The rows lie `pitch` apart, and were read as if they were dense.
bool tryWrittenAt(Inquiry& inquiry, const Slices& rows, Index pitch, std::vector<Index> probes) {
    for (Index& probe : probes) {
        probe = probe / rows.length * pitch + probe % rows.length;
    }
    std::erase_if(probes, [&](Index probe) { return probe >= inquiry.got().count(); });
    if (probes.empty() || probes.back() < pitch) {
        return false;
    }
    const auto fit = inquiry.fit(
        [&](Index i) -> std::optional<Complex> {
            if (i % pitch >= rows.length || i / pitch >= rows.count) {
                return std::nullopt;
            }
            return inquiry.expected()[i / pitch * rows.length + i % pitch];
        },
        probes);
    // A wide pitch leaves few rows inside the array, and three of them are enough.
    const bool hasThreeRows =
        fit && fit->telling > rows.length + 1 && fit->compared >= 3 * rows.length && rows.length > 1;
    if (!hasThreeRows && (!fit || !inquiry.isConvincing(*fit))) {
        return false;
    }
    inquiry.accept(
        *fit, {{.kind = "row-pitch",
                .message = fmt::format("The {} of {} values lie at a pitch of {}, with a gap of {} after "
                                       "each.",
                                       rows.noun, rows.length, pitch, pitch - rows.length),
                .fix = adviceFor(inquiry, rows, pitch, pitch)}});
    return true;
}

/// The rows are dense, and were read as if they lay `pitch` apart.
bool tryReadAt(Inquiry& inquiry, const Slices& rows, Index pitch) {
    const Samples& expected = inquiry.expected();
    const std::array<Index, 2> probes{rows.length, rows.length + rows.length / 2};
    const auto fit = inquiry.fit(
        [&](Index i) {
            const Index source = i / rows.length * pitch + i % rows.length;
            return source < expected.count() ? std::optional(expected[source]) : std::nullopt;
        },
        probes);
    if (!fit || fit->telling < 2 || !inquiry.isConvincing(*fit)) {
        return false;
    }
    inquiry.accept(*fit,
                   {{.kind = "row-pitch",
                     .message = fmt::format("The {} were read at a pitch of {} values, but lie {} apart, so "
                                            "each starts {} further off than the last.",
                                            rows.noun, pitch, rows.length, std::abs(pitch - rows.length)),
                     .fix = adviceFor(inquiry, rows, pitch, rows.length)}});
    return true;
}

void tryPitches(Inquiry& inquiry, const Slices& rows) {
    // Enough for a pitch in bytes mistaken for one in elements, and for any alignment.
    const Index widest = lesser(16 * rows.length + 1024, inquiry.got().count() - rows.length);
    const std::vector<Index> probes = landmarks(inquiry.expected(), rows.length);
    for (Index pitch = rows.length + 1; pitch <= widest; ++pitch) {
        if (tryWrittenAt(inquiry, rows, pitch, probes)) {
            return;
        }
    }
    for (Index gap = 1; gap <= lesser<Index>(rows.length, 4096) && inquiry.haveSameShape(); ++gap) {
        if ((gap < rows.length && tryReadAt(inquiry, rows, rows.length - gap)) ||
            tryReadAt(inquiry, rows, rows.length + gap)) {
            return;
        }
    }
}

} // namespace

void tryRowPitch(Inquiry& inquiry) {
    const Index3& size = inquiry.expected().size();
    if (size[1] > 1) {
        tryPitches(inquiry, {"rows", size[2], size[0] * size[1]});
    }
    if (size[0] > 1) {
        tryPitches(inquiry, {"planes", size[1] * size[2], size[0]});
    }
}

// An in-place round trip on dense rows returns every value but those that cuFFT took for padding.
void tryPaddingSlots(Inquiry& inquiry) {
    const Samples& expected = inquiry.expected();
    const Index length = expected.size()[2];
    const Index pitch = 2 * (length / 2 + 1);
    if (!inquiry.haveSameShape() || expected.array().isComplex() || expected.count() < 2 * pitch ||
        length < 4) {
        return;
    }
    const auto fit =
        inquiry.fit([&](Index i) { return i % pitch < length ? std::optional(expected[i]) : std::nullopt; });
    if (fit && fit->skippedWrong >= 3 && 4 * fit->skippedWrong >= 3 * fit->skipped) {
        inquiry.accept(
            *fit,
            {{.kind = "missing-padding",
              .message = fmt::format("{} values are wrong, and each lies where an in-place "
                                     "transform keeps its padding: after every {} values.",
                                     fit->skippedWrong, length),
              .fix = fmt::format("Write and read rows {} values apart, or transform out of place.", pitch)}});
    }
}

} // namespace faltung::layout::diagnosis
