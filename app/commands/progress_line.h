#pragma once

#include <string>

namespace faltung {

/// A percentage that rewrites itself on stderr, and is wiped when this goes. It stays out of files and pipes.
class ProgressLine {
public:
    explicit ProgressLine(std::string title);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double fraction);

private:
    std::string m_title;
    bool m_isOnTerminal;
    std::string m_shown;
};

} // namespace faltung
