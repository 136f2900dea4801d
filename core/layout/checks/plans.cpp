#include "core/layout/checks/inspection.h"
#include "core/layout/model/spacing.h"

#include <fmt/ranges.h>

namespace faltung::layout {
namespace {

/// The first transform that runs a plan, if any does.
const Transform* firstUse(const Inspection& inspection, const Plan& plan) {
    const auto& all = inspection.transforms();
    const auto found =
        std::ranges::find(all, &plan, [](const Transform& transform) { return &transform.plan; });
    return found == all.end() ? nullptr : &*found;
}

std::function<void(Setup&)> replacing(const Plan& plan, const FftPlan& fft) {
    return [name = plan.name, fft](Setup& setup) { setFft(setup.plans[planIndex(setup, name)], fft); };
}

/// What the caller must have meant by the stride and the distance beside a NULL embed.
Embedding honoured(const FftPlan& fft, Side side, bool isInPlace) {
    Embedding embedding = packedEmbedding(fft, side, isInPlace);
    const Embedding& given = fft.on(side);
    embedding.stride = std::max<Index>(given.stride, 1);
    // 0, and 1 beside a stride of 1, are what people write for "unused".
    const bool isDistMeant = fft.batch > 1 && given.dist > (embedding.stride == 1 ? 1 : 0);
    if (isDistMeant) {
        embedding.dist = given.dist;
    } else if (embedding.dist <= std::numeric_limits<Index>::max() / embedding.stride) {
        embedding.dist *= embedding.stride;
    }
    return embedding;
}

void checkOneNullEmbed(Inspection& inspection, const Plan& plan, const Transform* use) {
    if (plan.fft.input.embed.has_value() == plan.fft.output.embed.has_value()) {
        return;
    }
    const Side missing = plan.fft.input.embed ? Side::Output : Side::Input;
    FftPlan fixed = plan.fft;
    fixed.on(missing) = honoured(plan.fft, missing, use && use->exec.isInPlace());
    inspection.report(
        {.kind = "invalid-plan",
         .message = fmt::format("In plan '{}', {} is NULL and {} is not. cuFFT refuses that with "
                                "CUFFT_INVALID_VALUE, so no transform runs.",
                                plan.name, argumentNames(missing)[0], argumentNames(opposite(missing))[0]),
         .fix = fmt::format("Give both embeds: {}.", embeddingText(fixed.on(missing), missing)),
         .apply = replacing(plan, fixed),
         .mark = use ? std::optional(markAll(use->on(missing))) : std::nullopt});
}

void checkZeroDistance(Inspection& inspection, const Plan& plan, const Transform* use) {
    FftPlan fixed = plan.fft;
    std::vector<std::string> zeros;
    std::vector<std::string> replacements;
    for (const Side side : bothSides) {
        if (fixed.input.embed && fixed.output.embed && fixed.on(side).dist == 0) {
            fixed.on(side).dist = embeddedDistance(plan.fft, side);
            zeros.push_back(fmt::format("{} 0", argumentNames(side)[2]));
            replacements.push_back(fmt::format("{} {}", argumentNames(side)[2], fixed.on(side).dist));
        }
    }
    if (zeros.empty()) {
        return;
    }
    inspection.report({.kind = "invalid-plan",
                       .message = fmt::format("Plan '{}' gives embeds with {}. cuFFT refuses that with "
                                              "CUFFT_INVALID_VALUE, even for a batch of 1.",
                                              plan.name, fmt::join(zeros, " and ")),
                       .fix = fmt::format("Use {}.", fmt::join(replacements, " and ")),
                       .apply = replacing(plan, fixed),
                       .mark = use ? std::optional(markAll(use->written)) : std::nullopt});
}

/// Whether the program is known to space this side as cuFFT does, whatever it told the planner.
bool isSpacedAsPlanned(const Inspection& inspection, const Transform& use, Side side) {
    const Setup& setup = inspection.setup();
    const auto agrees = [&](const Spacing& spacing, const Lattice& lattice) {
        const Lattice& planned = use.on(side).lattice;
        return (use.fft.batch == 1 || spacing.dist) && (use.fft.on(side).stride <= 1 || spacing.stride) &&
               lattice.counts == planned.counts && !firstDisagreement(lattice, planned);
    };
    if (side == Side::Input) {
        return use.input.lastExec >= 0
                   ? use.input.stored.lattice == use.read.lattice
                   : use.input.write >= 0 &&
                         agrees(actionAt<Write>(setup, use.input.write).spacing, use.input.stored.lattice);
    }
    bool isConfirmed = std::ranges::any_of(inspection.transforms(), [&](const Transform& next) {
        return next.input.lastExec == use.step && !next.input.mayBeChanged &&
               next.read.lattice == use.written.lattice;
    });
    inspection.forEach<Read>([&](int, const Read& read, const StepFlow& flow) {
        if (flow.input->lastExec == use.step) {
            isConfirmed = agrees(read.spacing, flow.accesses[0].lattice);
        }
    });
    return isConfirmed;
}

void checkIgnoredStrides(Inspection& inspection, const Plan& plan, const Transform* use) {
    const FftPlan& fft = plan.fft;
    if (plan.planner != Planner::PlanMany || fft.input.embed || fft.output.embed) {
        return;
    }
    const bool isInPlace = use && use->exec.isInPlace();
    FftPlan explicitPlan = fft;
    std::vector<std::string> ignored;
    std::optional<Side> harmed;
    for (const Side side : bothSides) {
        const Embedding meant = honoured(fft, side, isInPlace);
        const Embedding actual = explicitPlan.on(side) = packedEmbedding(fft, side, isInPlace);
        if (meant == actual) {
            continue;
        }
        const auto [embed, stride, dist] = argumentNames(side);
        ignored.push_back(meant.stride != 1 ? fmt::format("{} {} (it uses 1)", stride, meant.stride)
                                            : fmt::format("{} {} (the {}puts lie {} apart)", dist, meant.dist,
                                                          side == Side::Input ? "in" : "out",
                                                          countOf(actual.dist, fft.elementOn(side))));
        if (!use || !isSpacedAsPlanned(inspection, *use, side)) {
            explicitPlan.on(side) = meant;
            harmed = side;
        }
    }
    if (ignored.empty()) {
        return;
    }
    inspection.report(
        {.kind = "ignored-stride",
         .severity = harmed ? Severity::Error : Severity::Note,
         .message =
             fmt::format("Both embeds of plan '{}' are NULL, so cuFFT ignores {}.{}", plan.name,
                         fmt::join(ignored, " and "),
                         harmed ? " FFTW would honour them." : " Your code agrees with cuFFT all the same."),
         .fix = fmt::format("Give both embeds: {}; {}.", embeddingText(explicitPlan.input, Side::Input),
                            embeddingText(explicitPlan.output, Side::Output)),
         .apply = replacing(plan, explicitPlan),
         .mark = use ? std::optional(markAll(use->on(harmed.value_or(Side::Output)))) : std::nullopt});
}

void checkCompatibilityMode(Inspection& inspection, const Plan& plan) {
    if (!plan.compatibilityCall) {
        return;
    }
    inspection.report(
        {.kind = "compatibility-mode",
         .severity = Severity::Note,
         .message =
             fmt::format("cufftSetCompatibilityMode, called on plan '{}', no longer exists. cuFFT always "
                         "pads the rows of an in-place real transform, as FFTW does.",
                         plan.name),
         .fix = fmt::format("Delete the call. In place, give each real row {} values; to keep rows dense, "
                            "transform out of place.",
                            2 * (plan.fft.n.back() / 2 + 1)),
         .apply = [name = plan.name](Setup& setup) {
             setup.plans[planIndex(setup, name)].compatibilityCall.reset();
         }});
}

} // namespace

void checkPlans(Inspection& inspection) {
    for (const Plan& plan : inspection.setup().plans) {
        const Transform* use = firstUse(inspection, plan);
        checkOneNullEmbed(inspection, plan, use);
        checkZeroDistance(inspection, plan, use);
        checkIgnoredStrides(inspection, plan, use);
        checkCompatibilityMode(inspection, plan);
    }
}

} // namespace faltung::layout
