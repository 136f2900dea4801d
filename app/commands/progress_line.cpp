#include "app/commands/progress_line.h"

#include <fmt/format.h>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace faltung {

ProgressLine::ProgressLine(std::string title)
    : m_title(std::move(title)), m_isOnTerminal(isatty(fileno(stderr)) != 0) {}

ProgressLine::~ProgressLine() {
    if (!m_shown.empty()) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(m_shown.size()), "");
    }
}

void ProgressLine::show(double fraction) {
    if (!m_isOnTerminal) {
        return;
    }
    if (std::string line = fmt::format("{} {:3.0f}%", m_title, 100 * fraction); line != m_shown) {
        m_shown = std::move(line);
        std::fprintf(stderr, "\r%s", m_shown.c_str());
    }
}

} // namespace faltung
