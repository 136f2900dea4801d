#pragma once

#include "core/layout/source/syntax/budget.h"
#include "core/layout/source/syntax/lexer.h"

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>

namespace faltung::layout::source {

/// Values that the user gives for names that the text does not define.
using Symbols = std::map<std::string, Index>;

/// Applies #define and #if. Includes are not followed. A macro that wraps a call of CUDA or cuFFT is left
/// as a plain call, since all it does is check for errors.
class Preprocessor {
public:
    /// Works out the condition of an #if, in which no macro is left.
    using Judge = std::function<bool(const Tokens&)>;

    Preprocessor(const Symbols& symbols, Budget& budget, Judge judge)
        : m_symbols(symbols), m_budget(budget), m_judge(std::move(judge)) {}

    /// The result may point into this object.
    Tokens run(const Tokens& tokens);

private:
    using Run = std::span<const Token>;

    struct Macro {
        bool takesArguments = false;
        std::vector<std::string_view> parameters;
        Run body;
        bool isExpanding = false;
    };

    enum class Branch { Taken, Waiting, Done };

    bool isActive() const { return m_branches.empty() || m_branches.back() == Branch::Taken; }
    bool isDefined(std::string_view name) const;
    bool holds(std::string_view directive, Run condition);
    void obey(Run directive);
    void define(Run definition);
    void expand(Run tokens, Tokens& result);
    Tokens substitute(const Macro& macro, const std::vector<Run>& arguments, const Token& use);
    void paste(Token& left, const Token& right);

    const Symbols& m_symbols;
    Budget& m_budget;
    Judge m_judge;
    std::map<std::string_view, Macro> m_macros;
    std::vector<Branch> m_branches;
    std::deque<std::string> m_pastedText;
};

} // namespace faltung::layout::source
