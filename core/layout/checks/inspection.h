#pragma once

#include "core/layout/finding.h"
#include "core/layout/model/edits.h"
#include "core/layout/model/words.h"

#include <fmt/format.h>

namespace faltung::layout {

/// One Exec step, with all that the checks ask about it.
struct Transform {
    int step;
    const Exec& exec;
    const Plan& plan;
    const FftPlan& fft;
    const Content& input;
    const Access& read;
    const Access& written;

    const Access& on(Side side) const { return side == Side::Input ? read : written; }
};

/// What the checks read, and where they put what they find.
class Inspection {
public:
    explicit Inspection(const Setup& setup);

    const Setup& setup() const { return m_setup; }
    const Flow& flow() const { return m_flow; }
    const std::vector<Transform>& transforms() const { return m_transforms; }
    const Transform& transformAt(int step) const;
    const std::string& bufferName(const Access& access) const { return m_setup.buffers[access.buffer].name; }

    /// Calls `visit(step, action, stepFlow)` for the steps of one kind whose input is known.
    template <class Kind>
    void forEach(const std::function<void(int, const Kind&, const StepFlow&)>& visit) const {
        for (int step = 0; step < std::ssize(m_flow); ++step) {
            const auto* action = std::get_if<Kind>(&m_setup.steps[step].action);
            if (action && m_flow[step].input) {
                visit(step, *action, m_flow[step]);
            }
        }
    }

    /// Both ignore what has been said before.
    void report(Finding finding);
    void cannotCheck(std::string what);

    /// Whether an error of this kind is marked on the buffer. A check keeps quiet about its consequences.
    bool hasError(std::string_view kind, int buffer) const;

    Verdict takeVerdict() { return std::move(m_verdict); }

private:
    const Setup& m_setup;
    Flow m_flow;
    std::vector<Transform> m_transforms;
    Verdict m_verdict;
};

Mark markAll(const Access& access);
Mark markElement(const Access& access, const Shape& index);

/// What would be an error is only a note where unknown code may have put it right.
Severity severityFor(const Content& content);

/// Runs every check of table.cpp.
void runChecks(Inspection& inspection);

} // namespace faltung::layout
