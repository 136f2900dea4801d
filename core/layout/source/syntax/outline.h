#pragma once

#include "core/layout/source/syntax/budget.h"
#include "core/layout/source/syntax/lexer.h"

#include <map>

namespace faltung::layout::source {

/// The tokens from `first` up to, but not including, `end`.
struct Range {
    Index first = 0;
    Index end = 0;

    bool isEmpty() const { return end <= first; }
};

struct Function {
    std::string_view name;
    /// From the first word of the definition to its last brace.
    Range whole;
    std::vector<Range> templateParameters;
    std::vector<Range> parameters;
    /// A constructor's list, after the colon.
    Range initializers;
    Range body;
    bool isDeviceCode = false;
};

/// The shape of a text: its brackets, statements and functions. A snippet may be cut off anywhere.
class Outline {
public:
    Outline(Tokens tokens, Budget& budget);

    Index size() const { return std::ssize(m_tokens); }
    /// Outside the text, a token of kind End.
    const Token& operator[](Index at) const;

    /// The position after the token, or after the whole group if it opens one.
    Index after(Index at) const { return at < size() ? m_after[at] : size(); }
    bool isClosed(Index opener) const { return after(opener) > opener + 1; }
    Range inside(Index opener) const { return {opener + 1, after(opener) - 1}; }
    /// The position after the `<...>` that starts at `at`, or `at` if those are no template arguments.
    Index afterAngles(Index at) const;
    Index afterStatement(Index at) const;
    /// Splits at the separators that lie in no bracket.
    std::vector<Range> split(Range range, std::string_view separator = ",") const;

    template <class Predicate>
    bool hasToken(Range range, const Predicate& predicate) const {
        m_budget.spend(greater<Index>(range.end - range.first, 0) / 8);
        for (Index at = range.first; at < range.end; ++at) {
            if (predicate((*this)[at])) {
                return true;
            }
        }
        return false;
    }

    const std::vector<Function>& functions() const { return m_functions; }
    const Function* functionNamed(std::string_view name) const;
    const Function* functionAt(Index first) const;

private:
    void matchBrackets();
    void findFunctions();
    bool readFunction(Index first, Index name);

    Tokens m_tokens;
    Budget& m_budget;
    std::vector<Index> m_after;
    std::vector<Function> m_functions;
    std::map<std::string_view, std::size_t> m_byName;
};

} // namespace faltung::layout::source
