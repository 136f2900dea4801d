#include "core/layout/diagnose/measures/compare.h"

#include <fmt/format.h>

namespace faltung::layout::diagnosis {

namespace {

std::string formatValue(Complex value) {
    return value.imag() == 0 ? fmt::format("{:g}", value.real())
                             : fmt::format("{:g}{:+g}i", value.real(), value.imag());
}

struct Differences {
    Index count = 0;
    Index notNumbers = 0;
    Index first = -1;
    /// How far from the nearest edge the innermost one lies, counted from 1.
    Index depth = 0;
};

Index depthOf(const Index3& position, const Index3& size) {
    Index depth = size.volume();
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] > 4) {
            depth = std::min({depth, position[axis] + 1, size[axis] - position[axis]});
        }
    }
    return depth;
}

Differences differencesOf(const Inquiry& inquiry) {
    const Samples& got = inquiry.got();
    Differences differences;
    for (Index i = 0; i < got.count(); ++i) {
        if (!inquiry.agrees(got[i], inquiry.expected()[i])) {
            differences.first = differences.count++ == 0 ? i : differences.first;
            differences.notNumbers += isFinite(got[i]) ? 0 : 1;
            differences.depth = greater(differences.depth, depthOf(got.size().positionOf(i), got.size()));
        }
    }
    return differences;
}

std::string describeShapes(const Inquiry& inquiry) {
    const Samples& got = inquiry.got();
    const Samples& expected = inquiry.expected();
    const auto overlap = inquiry.fitAt(1, [&](Index i) {
        const Index3 position = got.size().positionOf(i);
        return expected.contains(position) ? std::optional(expected.at(position)) : std::nullopt;
    });
    std::string text = fmt::format("The shape is {} where {} is expected.", formatShape(got.array().shape()),
                                   formatShape(expected.array().shape()));
    if (got.count() == expected.count() && inquiry.fitAt(1, Inquiry::valuesOf(expected))) {
        text += " The values are the right ones, in the right order.";
    } else if (overlap) {
        text += fmt::format(" The {} values that both arrays have are equal.", overlap->compared);
    }
    return text;
}

std::string describeValues(const Inquiry& inquiry) {
    const Samples& got = inquiry.got();
    const Prediction same = Inquiry::valuesOf(inquiry.expected());
    if (const double factor = inquiry.estimateScale(same); factor != 0 && inquiry.fitAt(factor, same)) {
        return fmt::format("The values are the right ones times {:g}, but no transform of this array leaves "
                           "that factor.",
                           factor);
    }
    const Differences differences = differencesOf(inquiry);
    std::string text = fmt::format(
        "{} of {} values differ; the first, at {}, is {} where {} is expected.", differences.count,
        got.count(), formatPosition(got.size().positionOf(differences.first), got.rank()),
        formatValue(got[differences.first]), formatValue(inquiry.expected()[differences.first]));
    if (differences.notNumbers > 0) {
        text += fmt::format(" {} of them are NaN or infinite. One such input, or one value of memory that "
                            "nobody wrote, spreads to every output of a transform.",
                            differences.notNumbers);
    } else if (differences.count > 1 && 4 * differences.depth <= std::ranges::max(got.size().at)) {
        text += fmt::format(" All of them lie within {} of an edge, where wrap-around and border rules act.",
                            differences.depth);
    }
    return text;
}

} // namespace

Finding unexplained(const Inquiry& inquiry, bool haveInputs) {
    return {.kind = "unexplained",
            .message = "No known mistake gives these values. " +
                       (inquiry.haveSameShape() ? describeValues(inquiry) : describeShapes(inquiry)),
            .fix = haveInputs
                       ? "Check the program itself, with `faltung check` or `faltung trace`."
                       : "Give the signal and the kernel in place of the expected array, so that wrong "
                         "plans can be tried too, or run the program under `faltung trace`."};
}

} // namespace faltung::layout::diagnosis
