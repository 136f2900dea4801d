#include "core/layout/code/statements.h"

#include "core/layout/model/words.h"

#include <fmt/ranges.h>

#include <climits>

namespace faltung::layout {
namespace {

bool needs64Bits(const FftPlan& fft) {
    return std::ranges::any_of(bothSides, [&](Side side) {
        const Lattice lattice = latticeOf(fft, side, true);
        const Embedding& given = fft.on(side);
        return std::max({spanOf(lattice), std::ranges::max(lattice.steps), given.stride, given.dist,
                         given.embed ? given.embed->front() : 0}) > INT_MAX;
    });
}

} // namespace

std::string planStatement(const Plan& plan, std::string_view wrapper) {
    const FftPlan& fft = plan.fft;
    const std::string type = "CUFFT_" + nameOf(fft.type);
    const auto statement = [&](const std::string& call) {
        return wrapper.empty() ? call + ";" : fmt::format("{}({});", wrapper, call);
    };
    const bool isWide = needs64Bits(fft);
    if (plan.planner != Planner::PlanMany && !isWide) {
        return statement(fmt::format("{}(&{}, {}, {}{})", nameOf(plan.planner), plan.name,
                                     fmt::join(fft.n, ", "), type,
                                     plan.planner == Planner::Plan1d ? fmt::format(", {}", fft.batch) : ""));
    }

    std::string arrays = "n[] = " + braces(fft.n);
    std::string arguments = fmt::format("{}, n", fft.rank());
    for (const Side side : bothSides) {
        const Embedding& given = fft.on(side);
        const char* embed = argumentNames(side)[0];
        if (given.embed) {
            arrays += fmt::format(", {}[] = {}", embed, braces(*given.embed));
        }
        arguments += fmt::format(", {}, {}, {}", given.embed ? embed : "NULL", given.stride, given.dist);
    }
    arguments += fmt::format(", {}, {}", type, fft.batch);
    if (isWide) {
        return fmt::format(
            "{{ long long {}; size_t workBytes; {} {} }}", arrays,
            statement(fmt::format("cufftCreate(&{})", plan.name)),
            statement(fmt::format("cufftMakePlanMany64({}, {}, &workBytes)", plan.name, arguments)));
    }
    return fmt::format("{{ int {}; {} }}", arrays,
                       statement(fmt::format("cufftPlanMany(&{}, {})", plan.name, arguments)));
}

} // namespace faltung::layout
