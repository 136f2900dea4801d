#include "core/layout/diagnose/measures/compare.h"

#include "core/layout/diagnose/symptoms.h"

#include <fmt/format.h>
#include <set>

namespace faltung::layout::diagnosis {

namespace {

/// Two float64 arrays are searched at this tolerance too: small ripples on a large mean can hide a shift.
constexpr double doubleTolerance = 1e-10;

Array squeezed(const Array& array) {
    Shape shape = array.shape();
    std::erase(shape, 1);
    return array.reshaped(shape.empty() ? Shape{1} : shape);
}

/// Whether `half` has the shape that R2C stores of `whole`.
bool isHalfOf(const Array& half, const Array& whole) {
    Shape shape = whole.shape();
    shape.back() = shape.back() / 2 + 1;
    return half.isComplex() && whole.isComplex() && half.shape() == shape && shape != whole.shape();
}

/// Undoes the differences that come of how the arrays were saved, and says what it did.
std::string lineUp(Array& got, Array& expected) {
    if (got.size() == 0 || expected.size() == 0) {
        throw InputError(fmt::format("the {} array is empty", got.size() == 0 ? "wrong" : "expected"));
    }
    std::string remarks;
    if (expected.isComplex() && !got.isComplex() && got.size() == 2 * expected.size()) {
        got = reinterpreted(got, got.precision(), Domain::Complex);
        remarks += " Pairs of real values were taken as complex ones.";
    }
    got = squeezed(got);
    expected = squeezed(expected);
    if (got.size() == expected.size() && got.rank() == 1) {
        got = got.reshaped(expected.shape());
    } else if (got.size() == expected.size() && expected.rank() == 1) {
        expected = expected.reshaped(got.shape());
    } else if (isHalfOf(expected, got)) {
        expected = wholeSpectrum(Samples(expected), got.shape().back());
        remarks += " The expected half of a spectrum was completed by mirroring every axis.";
    } else if (isHalfOf(got, expected)) {
        const Samples whole(expected);
        const Index bins = got.shape().back();
        expected = tabulate(got.shape(), Domain::Complex, [&](Index i) {
                       return whole[i / bins * whole.size()[2] + i % bins];
                   }).converted(expected.precision());
        remarks += " Only the half of the spectrum that R2C stores was compared.";
    }
    return remarks;
}

bool areEqual(const Inquiry& inquiry) {
    return inquiry.haveSameShape() && inquiry.fitAt(1, Inquiry::valuesOf(inquiry.expected()));
}

std::string describeEquality(const Samples& got, const Samples& expected) {
    double greatest = 0;
    for (Index i = 0; i < got.count(); ++i) {
        greatest = std::fmax(greatest, std::abs(got[i] - expected[i]));
    }
    if (greatest == 0) {
        return fmt::format("All {} values are equal.", got.count());
    }
    return fmt::format(
        "All {} values are equal but for rounding: they differ by at most {:.2g}, in values of "
        "up to {:.2g}.",
        got.count(), greatest, std::abs(expected.peak()));
}

void investigate(Inquiry& inquiry, const Suspects& suspects) {
    if (inquiry.haveSameShape()) {
        if (const auto fit = inquiry.fit(Inquiry::valuesOf(inquiry.expected()))) {
            inquiry.accept(*fit, {});
            return;
        }
    }
    for (const auto symptom : symptoms) {
        symptom(inquiry);
        inquiry.renewPatience();
    }
    if (suspects && !inquiry.isSettled()) {
        suspects(inquiry);
        inquiry.renewPatience();
    }
}

/// The explanation that leaves the fewest values open, and then needs the fewest mistakes, gives the
/// errors. Mistakes of other kinds that do as well become notes: the data cannot tell them apart.
void conclude(std::vector<Explanation> explanations, Diagnosis& diagnosis) {
    const auto weight = [](const Explanation& e) { return std::pair(e.fit.skipped, e.mistakes.size()); };
    std::ranges::stable_sort(explanations, {}, weight);
    const Explanation& best = explanations.front();
    diagnosis.findings = best.mistakes;
    std::set<std::string> kinds;
    for (const Explanation& explanation : explanations) {
        for (Finding mistake : explanation.mistakes) {
            if (weight(explanation) == weight(best) && kinds.insert(mistake.kind).second &&
                &explanation != &best) {
                mistake.severity = Severity::Note;
                mistake.message = "This fits just as well; data with less symmetry would tell which it is. " +
                                  mistake.message;
                diagnosis.findings.push_back(std::move(mistake));
            }
        }
    }
    diagnosis.summary =
        best.fit.skipped == 0
            ? fmt::format("This reproduces all {} values.", best.fit.compared)
            : fmt::format("This reproduces {} values. The other {} come from elsewhere and could "
                          "not be checked.",
                          best.fit.compared, best.fit.skipped);
}

} // namespace

Diagnosis compare(const Array& got, const Array& expected, Engine& engine, Tolerance tolerance,
                  const Suspects& suspects) {
    if (std::isnan(tolerance.relative) || tolerance.relative <= 0 || tolerance.relative >= 1) {
        throw InputError(fmt::format("the tolerance must lie between 0 and 1, not {}", tolerance.relative));
    }
    Diagnosis diagnosis{.got = got, .expected = expected};
    const std::string remarks = lineUp(diagnosis.got, diagnosis.expected);
    const Samples wrong(diagnosis.got);
    const Samples right(diagnosis.expected);

    Inquiry inquiry(wrong, right, engine, tolerance);
    Inquiry closer(wrong, right, engine, {lesser(doubleTolerance, tolerance.relative)});
    const bool isEqual = areEqual(inquiry);
    if (!isEqual) {
        investigate(inquiry, suspects);
    } else if (got.precision() == Precision::Float64 && expected.precision() == Precision::Float64 &&
               !areEqual(closer)) {
        investigate(closer, {});
    }

    if (const auto& found = (isEqual ? closer : inquiry).explanations(); !found.empty()) {
        conclude(found, diagnosis);
    } else if (isEqual) {
        diagnosis.summary = describeEquality(wrong, right);
    } else {
        diagnosis.findings = {unexplained(inquiry, suspects != nullptr)};
        diagnosis.summary =
            fmt::format("Tried a scale, a shift, a flip, a transpose, a row pitch, wrap-around, a "
                        "conjugate, a wrong mirror{}.",
                        suspects ? " and the wrong plans" : " and a wrong type or count");
    }
    diagnosis.summary += remarks;
    return diagnosis;
}

} // namespace faltung::layout::diagnosis

namespace faltung::layout {

Diagnosis diagnose(const Array& got, const Array& expected, Engine& engine, double tolerance) {
    return diagnosis::compare(got, expected, engine, {tolerance});
}

} // namespace faltung::layout
