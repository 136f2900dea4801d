#include "core/layout/source/syntax/outline.h"

#include <algorithm>

namespace faltung::layout::source {

namespace {

bool startsControl(const Token& token) {
    return token.is("if") || token.is("for") || token.is("while") || token.is("switch") || token.is("catch");
}

} // namespace

Outline::Outline(Tokens tokens, Budget& budget) : m_tokens(std::move(tokens)), m_budget(budget) {
    matchBrackets();
    findFunctions();
}

const Token& Outline::operator[](Index at) const {
    static constexpr Token end;
    return at >= 0 && at < size() ? m_tokens[at] : end;
}

// A brace that stays open is closed at the end. A round or square bracket that does stands alone.
void Outline::matchBrackets() {
    std::vector<Index> open;
    Index openBraces = 0;
    for (Index at = 0; at < size() || openBraces > 0; ++at) {
        if (at == size()) {
            m_tokens.push_back({Token::Kind::Punctuation, "}", m_tokens.back().span, m_tokens.back().line});
        }
        const Token& token = m_tokens[at];
        m_after.push_back(at + 1);
        if (token.is("(") || token.is("[") || token.is("{")) {
            open.push_back(at);
            openBraces += token.is("{") ? 1 : 0;
            continue;
        }
        while (token.is("}") && openBraces > 0 && !m_tokens[open.back()].is("{")) {
            open.pop_back();
        }
        const std::string_view opener =
            token.is(")") ? "(" : (token.is("]") ? "[" : (token.is("}") ? "{" : ""));
        if (!open.empty() && m_tokens[open.back()].is(opener)) {
            m_after[open.back()] = at + 1;
            open.pop_back();
            openBraces -= token.is("}") ? 1 : 0;
        }
    }
}

Index Outline::afterAngles(Index at) const {
    constexpr Index longest = 64;
    Index depth = 0;
    for (Index i = at; i < at + longest && (*this)[at].is("<"); ++i) {
        const Token& token = (*this)[i];
        if (token.is("<")) {
            ++depth;
        } else if (token.is(">") || token.is(">>") || token.is(">>>")) {
            depth -= std::ssize(token.text);
        } else if (!token.isName() && token.kind != Token::Kind::Number && !token.is("::") &&
                   !token.is(",") && !token.is("*") && !token.is("=") && !token.is("[") && !token.is("]")) {
            break;
        }
        if (depth <= 0) {
            return i + 1;
        }
    }
    return at;
}

Index Outline::afterStatement(Index at) const {
    const Budget::Level level(m_budget);
    const Outline& tokens = *this;
    if (tokens[at].is("{")) {
        return after(at);
    }
    if (tokens[at].is("do")) {
        return afterStatement(afterStatement(at + 1));
    }
    while (startsControl(tokens[at])) {
        const Index end = afterStatement(after(tokens[at + 1].is("constexpr") ? at + 2 : at + 1));
        if (!tokens[at].is("if") || !tokens[end].is("else")) {
            return end;
        }
        at = end + 1;
        if (tokens[at].is("{")) {
            return after(at);
        }
    }
    for (; at < size() && !tokens[at].is(";") && !tokens[at].is("}"); at = after(at)) {
        m_budget.spend();
    }
    return tokens[at].is(";") ? at + 1 : at;
}

std::vector<Range> Outline::split(Range range, std::string_view separator) const {
    std::vector<Range> parts;
    for (Index at = range.first, first = at; !range.isEmpty(); at = greater(after(at), afterAngles(at))) {
        m_budget.spend();
        if (at >= range.end || at >= size() || (*this)[at].is(separator)) {
            parts.push_back({first, lesser(at, range.end)});
            first = at + 1;
        }
        if (at >= range.end || at >= size()) {
            break;
        }
    }
    return parts;
}

bool Outline::readFunction(Index first, Index name) {
    const Outline& tokens = *this;
    if (!tokens[name].isName() || startsControl(tokens[name]) || tokens[name].is("constexpr") ||
        !tokens[name + 1].is("(") || !isClosed(name + 1)) {
        return false;
    }
    Function function{.name = tokens[name].text};
    Index at = after(name + 1);
    while (tokens[at].is("const") || tokens[at].is("noexcept") || tokens[at].is("override")) {
        ++at;
    }
    if (tokens[at].is(":")) {
        function.initializers.first = at + 1;
        for (; (tokens[at].is(":") || tokens[at].is(",")) && tokens[at + 1].isName(); at = after(at + 2)) {
            m_budget.spend();
        }
        function.initializers.end = at;
    }
    if (!tokens[at].is("{")) {
        return false;
    }
    function.whole = {first, after(at)};
    function.body = inside(at);
    function.parameters = split(inside(name + 1));
    if (tokens[first].is("template")) {
        function.templateParameters = split({first + 2, afterAngles(first + 1) - 1});
    }
    function.isDeviceCode = hasToken(
        {first, name}, [](const Token& word) { return word.is("__global__") || word.is("__device__"); });
    m_byName.emplace(function.name, m_functions.size());
    m_functions.push_back(std::move(function));
    return true;
}

// Looks into every brace that is no function's body, and so into namespaces and classes.
void Outline::findFunctions() {
    for (Index at = 0, first = 0; at < size();) {
        const Token& token = m_tokens[at];
        if (readFunction(first, at)) {
            first = at = m_functions.back().whole.end;
        } else if (token.is(";") || token.is("{") || token.is("}") || token.is(":") || token.is("...")) {
            first = ++at;
        } else {
            // A line of prose or a call with no semicolon is no part of the definition after it.
            first = (*this)[at - 1].is(")") && token.startsLine ? at : first;
            at = after(at);
        }
    }
}

const Function* Outline::functionNamed(std::string_view name) const {
    const auto found = m_byName.find(name);
    return found == m_byName.end() ? nullptr : &m_functions[found->second];
}

const Function* Outline::functionAt(Index first) const {
    const auto found =
        std::ranges::lower_bound(m_functions, first, {}, [](const Function& f) { return f.whole.first; });
    return found != m_functions.end() && found->whole.first == first ? &*found : nullptr;
}

} // namespace faltung::layout::source
