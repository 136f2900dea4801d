#include "core/layout/model/edits.h"

namespace faltung::layout {
namespace {

/// The other side of an in-place plan, with each row where `wanted` has it.
std::optional<Lattice> counterpartInPlace(const FftPlan& plan, Side side, const Lattice& wanted) {
    Lattice other = latticeOf(plan, opposite(side), true);
    const Index bytes = plan.elementOn(side).bytes();
    const Index otherBytes = plan.elementOn(opposite(side)).bytes();
    for (std::size_t axis = 0; axis + 1 < wanted.steps.size(); ++axis) {
        if (wanted.counts[axis] > 1 && wanted.steps[axis] * bytes % otherBytes != 0) {
            return std::nullopt;
        }
        other.steps[axis] = divideUp(wanted.steps[axis] * bytes, otherBytes);
    }
    other.steps.back() = wanted.steps.back();
    return other;
}

} // namespace

void setFft(Plan& plan, const FftPlan& fft) {
    plan.fft = fft;
    if (!canMake(plan.planner, fft)) {
        const auto basic = static_cast<Planner>(fft.rank() - 1);
        plan.planner = canMake(basic, fft) ? basic : Planner::PlanMany;
    }
}

void replan(Setup& setup, int step, const FftPlan& fft) {
    Exec& exec = actionAt<Exec>(setup, step);
    const bool isShared = std::ranges::any_of(setup.steps, [&](const Step& other) {
        const auto* user = std::get_if<Exec>(&other.action);
        return user && user->plan == exec.plan && (user->input != exec.input || user->output != exec.output);
    });
    if (isShared) {
        setup.plans.push_back({unusedName(setup.plans, exec.plan), planOf(setup, exec).planner});
        exec.plan = setup.plans.back().name;
    }
    setFft(setup.plans[planIndex(setup, exec.plan)], fft);
}

FftPlan resized(const Setup& setup, const Plan& plan, const Shape& n, Index batch) {
    FftPlan fft{plan.fft.type, n, batch};
    if (plan.fft.input.embed || plan.fft.output.embed) {
        const bool isInPlace = std::ranges::any_of(setup.steps, [&](const Step& step) {
            const auto* exec = std::get_if<Exec>(&step.action);
            return exec && exec->plan == plan.name && exec->isInPlace();
        });
        for (const Side side : bothSides) {
            fft.on(side) = packedEmbedding(fft, side, isInPlace);
        }
    }
    return fft;
}

std::optional<FftPlan> planFor(FftPlan plan, Side side, const Lattice& wanted, bool isInPlace) {
    const std::optional<Lattice> other =
        isInPlace ? counterpartInPlace(plan, side, wanted) : latticeOf(plan, opposite(side), false);
    const std::optional<Embedding> embedding = embeddingOf(wanted);
    const std::optional<Embedding> otherEmbedding = other ? embeddingOf(*other) : std::nullopt;
    if (!embedding || !otherEmbedding || findOverlap(wanted)) {
        return std::nullopt;
    }
    plan.on(side) = *embedding;
    if (isInPlace || !plan.on(opposite(side)).embed) {
        plan.on(opposite(side)) = *otherEmbedding;
    }
    return !isInPlace || isSafeInPlace(plan) ? std::optional(plan) : std::nullopt;
}

Pointer addBuffer(Setup& setup, const std::string& name, Index bytes) {
    setup.buffers.push_back({unusedName(setup.buffers, name), bytes});
    return {setup.buffers.back().name};
}

void insertStep(Setup& setup, int position, Action action) {
    setup.steps.insert(setup.steps.begin() + position, {std::move(action)});
}

Setup completed(Setup setup) {
    const Flow flow = follow(setup);
    const Exec* last = nullptr;
    bool isRead = false;
    for (std::size_t step = 0; step < flow.size(); ++step) {
        if (const auto* exec = std::get_if<Exec>(&setup.steps[step].action)) {
            last = exec;
        }
        isRead = isRead || (std::holds_alternative<Read>(setup.steps[step].action) && flow[step].input &&
                            flow[step].input->lastExec >= 0);
    }
    if (last && !isRead) {
        insertStep(setup, static_cast<int>(flow.size()), Read{last->output});
    }

    // The data describes the first transform. Later arrays of unknown origin take their plan's shape.
    const auto isExec = [](const Step& step) { return std::holds_alternative<Exec>(step.action); };
    const auto firstExec = std::ranges::find_if(setup.steps, isExec) - setup.steps.begin();
    for (int step = static_cast<int>(flow.size()); step-- > 0;) {
        if (isExec(setup.steps[step]) && flow[step].input->stored.step == step) {
            const Operand operand = step == firstExec ? Operand::Signal : Operand::Kernel;
            insertStep(setup, step, Write{actionAt<Exec>(setup, step).input, operand});
        }
    }
    return setup;
}

} // namespace faltung::layout
