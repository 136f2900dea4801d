#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

/// How a program fills bin (i, j) of the half that R2C leaves out.
struct MirrorRule {
    enum class Rows { Kept, Mirrored, Reversed };

    Rows planes = Rows::Mirrored;
    Rows rows = Rows::Mirrored;
    /// It reads column C - j - slip.
    Index slip = 0;
    bool conjugates = true;
};

using Rows = MirrorRule::Rows;

Index sourceOf(Rows rule, Index index, Index length) {
    return rule == Rows::Kept ? index : modulo((rule == Rows::Mirrored ? 0 : -1) - index, length);
}

Complex rebuiltAt(const Samples& stored, const Index3& size, Index offset, const MirrorRule& rule) {
    const Index3 bin = size.positionOf(offset);
    if (bin[2] <= size[2] / 2) {
        return stored.at(bin);
    }
    const Complex value = stored.at({{sourceOf(rule.planes, bin[0], size[0]),
                                      sourceOf(rule.rows, bin[1], size[1]), size[2] - bin[2] - rule.slip}});
    return rule.conjugates ? std::conj(value) : value;
}

std::string formulaOf(const MirrorRule& rule, const Samples& spectrum) {
    const auto term = [](Rows rows, char index, Index length) {
        if (rows == Rows::Kept) {
            return fmt::format("[{}]", index);
        }
        return rows == Rows::Mirrored ? fmt::format("[({0} - {1}) % {0}]", length, index)
                                      : fmt::format("[{} - {}]", length - 1, index);
    };
    const Index3& size = spectrum.size();
    const std::string bin =
        fmt::format("X{}{}[{} - j]", spectrum.rank() > 2 ? term(rule.planes, 'h', size[0]) : "",
                    spectrum.rank() > 1 ? term(rule.rows, 'i', size[1]) : "", size[2] - rule.slip);
    return rule.conjugates ? fmt::format("conj({})", bin) : bin;
}

std::vector<MirrorRule> mirrorRules() {
    std::vector<MirrorRule> rules;
    for (const Index slip : {0, 1}) {
        for (const bool conjugates : {true, false}) {
            for (const Rows rows : {Rows::Kept, Rows::Mirrored, Rows::Reversed}) {
                rules.push_back({Rows::Kept, rows, slip, conjugates});
                if (rows != Rows::Kept) {
                    rules.push_back({rows, rows, slip, conjugates});
                    rules.push_back({rows, Rows::Kept, slip, conjugates});
                }
            }
        }
    }
    return rules;
}

} // namespace

Array wholeSpectrum(const Samples& half, Index columns) {
    Shape shape = half.array().shape();
    shape.back() = columns;
    const Index3 size{{half.size()[0], half.size()[1], columns}};
    return tabulate(shape, Domain::Complex, [&](Index i) { return rebuiltAt(half, size, i, {}); })
        .converted(half.array().precision());
}

void tryWrongMirror(Inquiry& inquiry) {
    const Samples& expected = inquiry.expected();
    const Index3& size = expected.size();
    if (!inquiry.haveSameShape() || size[2] < 3) {
        return;
    }
    const auto fitOf = [&](const MirrorRule& rule) {
        return inquiry.fit([&](Index i) { return rebuiltAt(expected, size, i, rule); });
    };
    // Only the spectrum of a real signal has a half to rebuild. Leading axes may be a batch.
    const std::array<MirrorRule, 3> symmetries{{{}, {.planes = Rows::Kept}, {Rows::Kept, Rows::Kept}}};
    const auto right = std::ranges::find_if(symmetries, [&](const MirrorRule& rule) {
        for (Index i = 0; i < expected.count(); ++i) {
            if (!inquiry.agrees(rebuiltAt(expected, size, i, rule), expected[i])) {
                return false;
            }
        }
        return true;
    });
    if (right == symmetries.end()) {
        return;
    }
    const auto accept = [&](const Fit& fit, const std::string& how) {
        inquiry.accept(
            fit, {{.kind = "wrong-mirror",
                   .message = fmt::format("Columns 0 to {}, which R2C stores, are right. The others {}.",
                                          size[2] / 2, how),
                   .fix = fmt::format("Fill them with {}: each transformed axis is mirrored, and the "
                                      "value conjugated.",
                                      formulaOf(*right, expected))}});
    };
    for (const MirrorRule& rule : mirrorRules()) {
        if (const auto fit = fitOf(rule); fit && fit->telling > 0) {
            accept(*fit, fmt::format("were mirrored wrongly, as {}", formulaOf(rule, expected)));
            return;
        }
    }
    const auto unfilled = inquiry.fit(
        [&](Index i) { return i % size[2] <= size[2] / 2 ? std::optional(expected[i]) : std::nullopt; });
    if (unfilled && expected.array().isComplex() && unfilled->skippedWrong > 0 &&
        unfilled->skippedBlank == unfilled->skipped) {
        accept(*unfilled, "were never filled in");
    }
}

} // namespace faltung::layout::diagnosis
