#pragma once

#include "core/layout/setup.h"

#include <fmt/format.h>

namespace faltung::layout {

/// C++ that is built line by line, and indents itself.
class SourceText {
public:
    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        append(fmt::format(format, std::forward<Arguments>(arguments)...));
    }

    /// Whatever `text` holds, it stays inside the comment.
    void comment(std::string_view text);
    /// Starts a block, which `close` ends.
    void open(const std::string& head);
    void close(std::size_t blocks = 1);
    /// Opens one loop for each entry of `counts`, over b and then x, y and z.
    void openLoops(const Shape& counts);

    const std::string& text() const { return m_text; }

private:
    void append(const std::string& line);

    std::string m_text;
    std::size_t m_depth = 0;
};

/// The loop variable of an axis, where axis 0 is the batch.
std::string axisVariable(std::size_t axis);

/// Such as "b * 24 + x * 6 + y".
std::string offsetExpression(const std::vector<std::string>& index, const Shape& steps);

/// The set-up with buffers and plans renamed to identifiers that clash with nothing in a generated program.
Setup withSafeNames(Setup setup);

} // namespace faltung::layout
