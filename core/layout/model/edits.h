#pragma once

#include "core/layout/model/flow.h"

/// The changes that fixes are made of.
namespace faltung::layout {

/// Keeps the user's planner where it can make the new plan, and takes the simplest that can otherwise.
void setFft(Plan& plan, const FftPlan& fft);

/// Gives one Exec step this plan. Other buffers that share its present plan keep that one.
void replan(Setup& setup, int step, const FftPlan& fft);

/// The plan at another size. Explicit embeds become those of packed arrays.
FftPlan resized(const Setup& setup, const Plan& plan, const Shape& n, Index batch);

/// The plan changed so that one side lies as `wanted`, where cuFFT can do that safely.
std::optional<FftPlan> planFor(FftPlan plan, Side side, const Lattice& wanted, bool isInPlace);

/// Appends a buffer whose name is `name` or like it, and points to its start.
Pointer addBuffer(Setup& setup, const std::string& name, Index bytes);

void insertStep(Setup& setup, int position, Action action);

/// `name`, with a number after it if one of `parts` has that name.
template <class Named>
std::string unusedName(const std::vector<Named>& parts, const std::string& name) {
    std::string candidate = name;
    for (int number = 2; std::ranges::count(parts, candidate, &Named::name) > 0; ++number) {
        candidate = name + std::to_string(number);
    }
    return candidate;
}

/// Adds the writes and the final read that a set-up leaves out, as its plans expect them.
Setup completed(Setup setup);

} // namespace faltung::layout
