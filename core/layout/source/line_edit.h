#pragma once

#include "core/layout/source/program.h"

namespace faltung::layout::source {

/// Changes to the calls on one line of source. Whatever they do not touch stays as the user wrote it.
class LineEdit {
public:
    void replace(const Site& site, Span span, std::string text);
    /// Adds a line.
    void prepend(const std::string& statement) { m_before += statement + "\n"; }
    void append(const std::string& statement) { m_after += "\n" + statement; }

    /// None if nothing was changed, or if two changes collide.
    std::optional<std::string> applyTo(const std::string& line) const;

private:
    std::map<Index, std::pair<Index, std::string>> m_changes;
    std::string m_before;
    std::string m_after;
};

std::string argumentText(const Site& site, std::size_t argument);

// Each rewrites the call at `site`, which made `before`, so that it makes `after`.
void editPlan(LineEdit& edit, const Site& site, const Plan& before, const Plan& after);
void editAllocation(LineEdit& edit, const Site& site, Index bytes, ElementType element);
void editExec(LineEdit& edit, const Site& site, const Exec& before, const Exec& after, const FftPlan& fft);
/// `before` is the spacing that the copy gives the device's array now.
void editCopy(LineEdit& edit, const Site& site, bool isToDevice, const Lattice& before, const Lattice& after,
              ElementType element);
void editLaunch(LineEdit& edit, const Site& site, Index countBefore, Index countAfter);

} // namespace faltung::layout::source
