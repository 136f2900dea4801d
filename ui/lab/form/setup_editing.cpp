#include "ui/lab/form/setup_editing.h"

#include "core/layout/fields.h"
#include "core/layout/model/edits.h"

namespace faltung::setup_editing {

using namespace layout;

namespace {

void hideIf(QStringList& hidden, const char* key, bool isIdle) {
    if (isIdle) {
        hidden << key;
    }
}

void hideSpacing(QStringList& hidden, const Setup& setup, const Spacing& spacing) {
    std::size_t rank = setup.data.shape.size();
    Index batch = setup.data.count.value_or(1);
    bool isStrided = false;
    for (const Plan& plan : setup.plans) {
        rank = std::max(rank, plan.fft.n.size());
        batch = std::max(batch, plan.fft.batch);
        isStrided = isStrided || plan.fft.input.stride > 1 || plan.fft.output.stride > 1;
    }
    hideIf(hidden, "pitch", rank < 2 && !spacing.pitch);
    hideIf(hidden, "planePitch", rank < 3 && !spacing.planePitch);
    hideIf(hidden, "dist", batch < 2 && !spacing.dist);
    hideIf(hidden, "stride", batch < 2 && !isStrided && !spacing.stride);
}

/// The name that an edit took away, and the one that it gave.
template <class Named>
std::optional<std::pair<std::string, std::string>> renaming(const std::vector<Named>& before,
                                                            const std::vector<Named>& after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].name != after[i].name) {
            return std::pair(before[i].name, after[i].name);
        }
    }
    return std::nullopt;
}

/// Typing one name may pass through another, which must not merge the two parts.
template <class Named>
void keepNamesApart(const std::vector<Named>& before, std::vector<Named>& after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (after[i].name.empty() || std::ranges::count(before, after[i].name, &Named::name) > 0) {
            after[i].name = before[i].name;
        }
    }
}

} // namespace

QStringList hiddenFields(const Setup& setup, const Action& action) {
    QStringList hidden;
    const bool isPlain = !setup.convolution;
    if (const auto* write = std::get_if<Write>(&action)) {
        hideSpacing(hidden, setup, write->spacing);
        hideIf(hidden, "operand", isPlain && write->operand == Operand::Signal);
        hideIf(hidden, "shift", isPlain && write->shift.empty());
    } else if (const auto* read = std::get_if<Read>(&action)) {
        hideSpacing(hidden, setup, read->spacing);
        hideIf(hidden, "first", isPlain && read->first.empty());
    } else if (const auto* exec = std::get_if<Exec>(&action)) {
        const int plan = planIndex(setup, exec->plan);
        hideIf(hidden, "direction", plan >= 0 && setup.plans[plan].fft.isReal());
    }
    return hidden;
}

QStringList hiddenFields(const Plan& plan) {
    QStringList hidden;
    for (const Side side : bothSides) {
        for (const char* key : argumentNames(side)) {
            hideIf(hidden, key, plan.planner != Planner::PlanMany);
        }
    }
    return hidden;
}

void followRenaming(const Setup& before, Setup& after) {
    keepNamesApart(before.buffers, after.buffers);
    keepNamesApart(before.plans, after.plans);
    const auto buffer = renaming(before.buffers, after.buffers);
    const auto plan = renaming(before.plans, after.plans);
    for (Step& step : after.steps) {
        for (Pointer* pointer : pointersOf(step.action)) {
            if (buffer && pointer->buffer == buffer->first) {
                pointer->buffer = buffer->second;
            }
        }
        if (auto* exec = std::get_if<Exec>(&step.action); exec && plan && exec->plan == plan->first) {
            exec->plan = plan->second;
        }
    }
}

void reconcilePlanner(const Plan& before, Plan& after) {
    FftPlan fft = after.fft;
    if (after.planner != before.planner && after.planner != Planner::PlanMany) {
        fft.input = fft.output = {};
        fft.batch = after.planner == Planner::Plan1d ? fft.batch : 1;
        fft.n.resize(static_cast<std::size_t>(after.planner) + 1, fft.n.empty() ? 8 : fft.n.back());
    }
    if (fft.rank() >= 1 && fft.rank() <= 3) {
        setFft(after, fft);
    }
}

void addStep(Setup& setup, std::size_t kind) {
    Action action = makeAction(kind);
    auto position = setup.steps.end();
    while (!std::holds_alternative<Read>(action) && position != setup.steps.begin() &&
           std::holds_alternative<Read>(std::prev(position)->action)) {
        --position;
    }
    Pointer target{setup.buffers.empty() ? "" : setup.buffers.front().name};
    if (position != setup.steps.begin()) {
        target = *pointersOf(std::prev(position)->action).back();
    }
    for (Pointer* pointer : pointersOf(action)) {
        *pointer = target;
    }
    if (auto* exec = std::get_if<Exec>(&action); exec && !setup.plans.empty()) {
        exec->plan = setup.plans.back().name;
    }
    setup.steps.insert(position, {std::move(action)});
}

} // namespace faltung::setup_editing
