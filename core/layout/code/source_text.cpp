#include "core/layout/code/source_text.h"

#include "core/layout/model/edits.h"

#include <fmt/ranges.h>
#include <map>

namespace faltung::layout {
namespace {

template <class Named>
std::map<std::string, std::string> rename(std::vector<Named>& parts, const std::string& prefix) {
    std::map<std::string, std::string> newNames;
    std::vector<Named> renamed;
    for (Named& part : parts) {
        std::string name = part.name;
        std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '_');
        if (!name.starts_with(prefix)) {
            name.insert(0, prefix.ends_with('_') ? prefix : prefix + '_');
        }
        part.name = newNames[part.name] = unusedName(renamed, name);
        renamed.push_back(part);
    }
    return newNames;
}

} // namespace

void SourceText::append(const std::string& line) {
    m_text += std::string(line.empty() ? 0 : 4 * m_depth, ' ') + line + '\n';
}

void SourceText::comment(std::string_view text) {
    std::string safe(text);
    // A backslash, or the trigraph for one, would carry the comment on to the next line.
    std::ranges::replace_if(safe, [](unsigned char c) { return c < ' ' || c == '\\' || c == '?'; }, ' ');
    append("// " + safe);
}

void SourceText::open(const std::string& head) {
    append(head.empty() ? "{" : head + " {");
    ++m_depth;
}

void SourceText::close(std::size_t blocks) {
    for (; blocks > 0; --blocks) {
        --m_depth;
        append("}");
    }
}

void SourceText::openLoops(const Shape& counts) {
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
        open(fmt::format("for (Index {0} = 0; {0} < {1}; ++{0})", axisVariable(axis), counts[axis]));
    }
}

std::string axisVariable(std::size_t axis) {
    return {"bxyz"[axis]};
}

std::string offsetExpression(const std::vector<std::string>& index, const Shape& steps) {
    std::vector<std::string> terms;
    terms.reserve(index.size());
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
        terms.push_back(steps[axis] == 1 ? index[axis] : fmt::format("{} * {}", index[axis], steps[axis]));
    }
    return fmt::format("{}", fmt::join(terms, " + "));
}

Setup withSafeNames(Setup setup) {
    const auto buffers = rename(setup.buffers, "d_");
    const auto plans = rename(setup.plans, "plan");
    for (Step& step : setup.steps) {
        for (Pointer* pointer : pointersOf(step.action)) {
            pointer->buffer = buffers.at(pointer->buffer);
        }
        if (auto* exec = std::get_if<Exec>(&step.action)) {
            exec->plan = plans.at(exec->plan);
        }
    }
    return setup;
}

} // namespace faltung::layout
