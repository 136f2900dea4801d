#include "core/layout/model/spacing.h"
#include "core/layout/checks/inspection.h"

#include <fmt/ranges.h>

namespace faltung::layout {
namespace {

/// What one step along an axis passes over.
const char* partsOn(const Lattice& lattice, std::size_t axis) {
    constexpr std::array fromInside{"samples", "rows", "planes"};
    return axis == 0 ? "signals" : fromInside.at(lattice.counts.size() - 1 - axis);
}

/// The first element that the two sides look for in different places.
Mark markDisagreement(const Access& access, std::size_t axis) {
    Shape index(access.lattice.counts.size(), 0);
    index[axis] = 1;
    return markElement(access, index);
}

/// Such as "rows 6 floats apart and signals 36 apart".
std::string spacingText(const Access& access) {
    const Lattice& lattice = access.lattice;
    std::vector<std::string> parts;
    for (std::size_t axis = lattice.counts.size(); axis-- > 0;) {
        if (lattice.counts[axis] > 1 && (axis + 1 < lattice.counts.size() || lattice.steps[axis] != 1)) {
            parts.push_back(fmt::format("{} {} apart", partsOn(lattice, axis),
                                        countOf(lattice.steps[axis], access.element)));
        }
    }
    return parts.empty() ? "no gaps" : fmt::format("{}", fmt::join(parts, " and "));
}

void listUnknownSpacing(Inspection& inspection, const Spacing& spacing, const Access& planned,
                        const char* verb) {
    const auto& [counts, steps] = planned.lattice;
    const auto list = [&](bool isRelevant, const std::optional<Index>& entry, const char* what) {
        if (isRelevant && !entry) {
            inspection.cannotCheck(
                fmt::format("the {} at which '{}' is {}", what, inspection.bufferName(planned), verb));
        }
    };
    list(counts.size() > 2, spacing.pitch, "row pitch");
    list(counts[0] > 1, spacing.dist, "distance between signals");
    list(steps.back() > 1, spacing.stride, "stride");
    list(counts.size() > 3 && steps[1] != steps[2] * counts[2], spacing.planePitch, "plane pitch");
}

std::optional<std::size_t> disagreement(const Access& a, const Access& b) {
    const bool isComparable = signalShape(a.lattice) == signalShape(b.lattice) && a.element == b.element;
    return isComparable ? firstDisagreement(a.lattice, b.lattice) : std::nullopt;
}

/// The plan is at fault already, and how the program differs from it says nothing more.
bool isPlanAtFault(const Inspection& inspection, const Transform& transform) {
    return std::ranges::any_of(bothSides, [&](Side side) {
        const int buffer = transform.on(side).buffer;
        return inspection.hasError("ignored-stride", buffer) || inspection.hasError("invalid-plan", buffer) ||
               inspection.hasError("overlap", buffer);
    });
}

/// Offers the plan that follows the program's spacing. False where cuFFT has no such plan.
bool offerPlan(Finding& finding, const Transform& transform, Side side, Lattice wanted) {
    wanted.counts[0] = transform.fft.batch;
    const std::optional<FftPlan> fixed = planFor(transform.fft, side, wanted, transform.exec.isInPlace());
    if (!fixed) {
        return false;
    }
    const Side other = opposite(side);
    finding.fix = fmt::format(
        "{} {}{}.", transform.plan.planner == Planner::PlanMany ? "Use" : "Use cufftPlanMany with",
        embeddingText(fixed->on(side), side),
        fixed->on(other) == transform.fft.on(other) ? "" : "; " + embeddingText(fixed->on(other), other));
    finding.apply = [step = transform.step, fixed](Setup& setup) { replan(setup, step, *fixed); };
    return true;
}

bool lacksPadding(const Transform& transform, const Lattice& written, std::size_t axis) {
    const FftPlan& fft = transform.fft;
    return transform.exec.isInPlace() && fft.isFromReal() && written.steps.back() == 1 &&
           written.steps[axis] < latticeOf({fft.type, fft.n, fft.batch}, Side::Input, true).steps[axis];
}

void checkInput(Inspection& inspection, const Transform& transform) {
    const Content& input = transform.input;
    const Access& read = transform.read;
    const bool isFromProgram = input.lastExec < 0;
    if (isFromProgram) {
        listUnknownSpacing(inspection,
                           input.write < 0 ? Spacing{}
                                           : actionAt<Write>(inspection.setup(), input.write).spacing,
                           read, "written");
    } else if (input.mayBeRearranged) {
        listUnknownSpacing(inspection, {}, read, "written");
    }
    const auto axis = disagreement(input.stored, read);
    if (!axis || (!isFromProgram && (inspection.setup().hasUnseenSteps ||
                                     !undoes(inspection.setup(), transform.exec, input)))) {
        return;
    }

    const Index written = input.stored.lattice.steps[*axis];
    const Index planned = read.lattice.steps[*axis];
    Finding finding{.kind = "row-pitch",
                    .severity = severityFor(input),
                    .message =
                        fmt::format("cuFFT reads the {} of '{}' {} apart, but they were written {} apart.",
                                    partsOn(read.lattice, *axis), inspection.bufferName(read),
                                    countOf(planned, read.element), written),
                    .mark = markDisagreement(read, *axis)};
    if (lacksPadding(transform, input.stored.lattice, *axis)) {
        const Index bins = transform.fft.n.back() / 2 + 1;
        finding.kind = "missing-padding";
        finding.message +=
            fmt::format(" In place, each real row of {} needs room for its {} bins, which is {}.",
                        transform.fft.n.back(), bins, countOf(2 * bins, read.element));
    } else if (isPlanAtFault(inspection, transform)) {
        return;
    } else if (planned == written * read.element.bytes()) {
        finding.message += " The plan has the pitch in bytes, and cuFFT counts elements.";
    }
    if (!offerPlan(finding, transform, Side::Input, input.stored.lattice)) {
        finding.fix =
            fmt::format("Write '{}' with {}{}.", inspection.bufferName(read), spacingText(read),
                        finding.kind == "missing-padding" ? ", and read it back so after an inverse" : "");
        if (isFromProgram) {
            finding.apply = [write = input.write, lattice = read.lattice](Setup& setup) {
                conform(actionAt<Write>(setup, write).spacing, lattice);
            };
        }
    }
    inspection.report(std::move(finding));
}

void checkRead(Inspection& inspection, int step, const Read& read, const StepFlow& flow) {
    const Content& content = *flow.input;
    if (content.lastExec < 0) {
        return;
    }
    const Transform& transform = inspection.transformAt(content.lastExec);
    const Access& access = flow.accesses[0];
    listUnknownSpacing(inspection, read.spacing, content.stored, "read back");
    const auto axis = disagreement(content.stored, access);
    if (!axis || isPlanAtFault(inspection, transform) ||
        (content.isRoundTrip() && inspection.hasError("missing-padding", access.buffer))) {
        return;
    }

    Finding finding{.kind = "read-pitch",
                    .severity = inspection.setup().hasUnseenSteps ? Severity::Error : severityFor(content),
                    .message =
                        fmt::format("cuFFT writes the {} of '{}' {} apart, but they are read back {} apart.",
                                    partsOn(access.lattice, *axis), inspection.bufferName(access),
                                    countOf(content.stored.lattice.steps[*axis], access.element),
                                    access.lattice.steps[*axis]),
                    .mark = markDisagreement(access, *axis)};
    const bool isReadAsWhole = content.isHalfSpectrum && *axis + 2 == access.lattice.steps.size() &&
                               access.lattice.steps[*axis] == transform.fft.n.back();
    if (isReadAsWhole) {
        finding.message += fmt::format(" A row of {} real values has only {} bins.", transform.fft.n.back(),
                                       access.lattice.counts.back());
    }
    if (isReadAsWhole || transform.exec.isInPlace() ||
        !offerPlan(finding, transform, Side::Output, access.lattice)) {
        finding.fix =
            fmt::format("Read '{}' with {}.", inspection.bufferName(access), spacingText(content.stored));
        finding.apply = [step, lattice = content.stored.lattice](Setup& setup) {
            conform(actionAt<Read>(setup, step).spacing, lattice);
        };
    }
    inspection.report(std::move(finding));
}

} // namespace

void checkSpacing(Inspection& inspection) {
    for (const Transform& transform : inspection.transforms()) {
        checkInput(inspection, transform);
    }
    std::vector<bool> isUsed(inspection.flow().size());
    for (const StepFlow& flow : inspection.flow()) {
        for (const std::optional<Content>* content : {&flow.input, &flow.kernel}) {
            if (*content && (*content)->lastExec >= 0) {
                isUsed[(*content)->lastExec] = true;
            }
        }
    }
    inspection.forEach<Read>(
        [&](int step, const Read& read, const StepFlow& flow) { checkRead(inspection, step, read, flow); });
    for (const Transform& transform : inspection.transforms()) {
        if (!isUsed[transform.step]) {
            inspection.cannotCheck(
                fmt::format("how '{}' is read back", inspection.bufferName(transform.written)));
        }
    }
}

} // namespace faltung::layout
