#include "core/layout/source/line_edit.h"

#include "core/layout/model/words.h"

#include <fmt/ranges.h>

namespace faltung::layout::source {

namespace {

/// A planner's arguments after the handle, as they would be spelled with plain numbers.
std::vector<std::string> plannerArguments(const Plan& plan) {
    const FftPlan& fft = plan.fft;
    std::vector<std::string> arguments;
    if (plan.planner == Planner::PlanMany) {
        arguments = {std::to_string(fft.rank()), braces(fft.n)};
        for (const Side side : bothSides) {
            const Embedding& given = fft.on(side);
            arguments.insert(arguments.end(), {given.embed ? braces(*given.embed) : "NULL",
                                               std::to_string(given.stride), std::to_string(given.dist)});
        }
    } else {
        std::ranges::transform(fft.n, std::back_inserter(arguments),
                               [](Index n) { return std::to_string(n); });
    }
    arguments.push_back("CUFFT_" + nameOf(fft.type));
    if (plan.planner == Planner::PlanMany || plan.planner == Planner::Plan1d) {
        arguments.push_back(std::to_string(fft.batch));
    }
    return arguments;
}

/// The distance of rows that are evenly spaced through the whole batch, as cudaMemcpy2D needs them.
std::optional<Index> evenPitch(const Lattice& lattice) {
    std::optional<Index> pitch;
    Index rows = 1;
    for (std::size_t axis = lattice.counts.size() - 1; axis-- > 0;) {
        if (lattice.counts[axis] > 1 && pitch && lattice.steps[axis] != *pitch * rows) {
            return std::nullopt;
        }
        pitch = lattice.counts[axis] > 1 && !pitch ? lattice.steps[axis] : pitch;
        rows *= lattice.counts[axis];
    }
    return lattice.steps.back() == 1 ? pitch : std::nullopt;
}

std::string bytesText(Index count, ElementType element) {
    return fmt::format("{} * sizeof({})", count, typeName(element));
}

} // namespace

void LineEdit::replace(const Site& site, Span span, std::string text) {
    m_changes[span.begin - site.textBegin] = {span.end - site.textBegin, std::move(text)};
}

std::optional<std::string> LineEdit::applyTo(const std::string& line) const {
    std::string result = m_before;
    Index copied = 0;
    for (const auto& [begin, change] : m_changes) {
        if (begin < copied || change.first < begin || change.first > std::ssize(line)) {
            return std::nullopt;
        }
        result += line.substr(copied, begin - copied) + change.second;
        copied = change.first;
    }
    result += line.substr(copied) + m_after;
    return result == line ? std::nullopt : std::optional(result);
}

std::string argumentText(const Site& site, std::size_t argument) {
    const Span span = site.arguments.at(argument);
    return site.origin.text.substr(span.begin - site.textBegin, span.end - span.begin);
}

void editPlan(LineEdit& edit, const Site& site, const Plan& before, const Plan& after) {
    const auto old = plannerArguments(before);
    const auto wanted = plannerArguments(after);
    // cufftXtMakePlanMany has its types between the other arguments.
    const bool isXt = site.function.starts_with("cufftXt");
    const auto positionOf = [isXt](std::size_t i) { return i + 1 + (isXt && i > 4 ? 1 : 0); };
    if (!site.isEditable || positionOf(old.size() - 1) >= site.arguments.size() ||
        (isXt && (before.fft.type != after.fft.type || after.planner != Planner::PlanMany))) {
        return;
    }
    const bool isSameCall = before.planner == after.planner;
    const char* sizeType = isXt || site.function.ends_with("64") ? "long long" : "int";
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const bool isKept = isSameCall && wanted[i] == old[i];
        // A size that only moves keeps the user's name for it.
        const std::size_t source = isKept ? i : std::ranges::find(old, wanted[i]) - old.begin();
        const bool isSize = before.planner != Planner::PlanMany && after.planner != Planner::PlanMany;
        if (source < old.size() && (isKept || isSize || wanted[i].starts_with("CUFFT_"))) {
            texts.push_back(argumentText(site, positionOf(source)));
        } else if (wanted[i].starts_with('{')) {
            texts.push_back(
                fmt::format("{}_{}", i == 1 ? "n" : (i == 2 ? "inembed" : "onembed"), site.origin.line));
            edit.prepend(fmt::format("{} {}[] = {};", sizeType, texts.back(), wanted[i]));
        } else {
            texts.push_back(wanted[i]);
        }
        if (isSameCall && !isKept) {
            edit.replace(site, site.arguments[positionOf(i)], texts.back());
        }
    }
    if (!isSameCall) {
        const std::string form = nameOf(after.planner).substr(std::string_view("cufft").size());
        const bool isMake = site.function.starts_with("cufftMake");
        const char* suffix = site.function.ends_with("64") ? "64" : "";
        edit.replace(site, site.name, fmt::format("cufft{}{}{}", isMake ? "Make" : "", form, suffix));
        edit.replace(site, {site.arguments[1].begin, site.arguments[old.size()].end},
                     fmt::format("{}", fmt::join(texts, ", ")));
    }
}

void editAllocation(LineEdit& edit, const Site& site, Index bytes, ElementType element) {
    if (site.isEditable) {
        edit.replace(site, site.arguments[1],
                     bytes % element.bytes() == 0 ? bytesText(bytes / element.bytes(), element)
                                                  : std::to_string(bytes));
    }
}

void editExec(LineEdit& edit, const Site& site, const Exec& before, const Exec& after, const FftPlan& fft) {
    if (!site.isEditable) {
        return;
    }
    const std::string function = "cufftExec" + nameOf(fft.type);
    const bool isRetyped = site.function.starts_with("cufftExec") && site.function != function;
    if (isRetyped) {
        edit.replace(site, site.name, function);
    }
    for (const Side side : bothSides) {
        const std::size_t argument = side == Side::Input ? 1 : 2;
        const Pointer& from = side == Side::Input ? before.input : before.output;
        const Pointer& to = side == Side::Input ? after.input : after.output;
        std::string pointer = argumentText(site, argument);
        if (pointer.starts_with("(cufft") && pointer.find(')') != std::string::npos) {
            pointer.erase(0, pointer.find(')') + 1);
        }
        if (to.buffer != from.buffer) {
            pointer = to.buffer;
        } else if (to != from) {
            pointer = fmt::format("(char*)({}) + {}", argumentText(site, argument),
                                  to.offsetBytes - from.offsetBytes);
        }
        if (to != from || isRetyped) {
            const bool isOneName = pointer.find_first_of("+-?") == std::string::npos;
            edit.replace(site, site.arguments[argument],
                         fmt::format("({}*){}", typeName(fft.elementOn(side)),
                                     isOneName ? pointer : "(" + pointer + ")"));
        }
    }
}

void editCopy(LineEdit& edit, const Site& site, bool isToDevice, const Lattice& before, const Lattice& after,
              ElementType element) {
    const auto hostPitch = evenPitch(before);
    const auto devicePitch = evenPitch(after);
    if (!site.isEditable || !site.function.starts_with("cudaMemcpy") || !hostPitch || !devicePitch ||
        before.counts != after.counts) {
        return;
    }
    if (site.function.starts_with("cudaMemcpy2D")) {
        edit.replace(site, site.arguments[isToDevice ? 1 : 3], bytesText(*devicePitch, element));
        return;
    }
    const Index width = after.counts.back();
    edit.replace(site, site.name, site.function.ends_with("Async") ? "cudaMemcpy2DAsync" : "cudaMemcpy2D");
    edit.replace(
        site, {site.arguments[0].end, site.arguments[2].end},
        fmt::format(", {}, {}, {}, {}, {}", bytesText(isToDevice ? *devicePitch : *hostPitch, element),
                    argumentText(site, 1), bytesText(isToDevice ? *hostPitch : *devicePitch, element),
                    bytesText(width, element), volumeOf(after.counts) / width));
}

void editLaunch(LineEdit& edit, const Site& site, Index countBefore, Index countAfter) {
    if (!site.isEditable || site.blockSize < 1 || std::ranges::count(site.values, countBefore) != 1) {
        return;
    }
    const auto argument = std::ranges::find(site.values, countBefore) - site.values.begin();
    edit.replace(site, site.arguments[argument], std::to_string(countAfter));
    edit.replace(site, site.grid, std::to_string(divideUp(countAfter, *site.blockSize)));
}

} // namespace faltung::layout::source
