#include "core/layout/source/syntax/preprocessor.h"

#include <algorithm>

namespace faltung::layout::source {

namespace {

using Run = std::span<const Token>;

/// The arguments in the brackets that `tokens` starts with. None if it starts with none, or they stay open.
std::vector<Run> argumentsAt(Run tokens, Budget& budget) {
    std::vector<Run> arguments;
    int depth = 0;
    std::size_t first = 1;
    for (std::size_t i = 0; i < tokens.size() && tokens.front().is("("); ++i) {
        budget.spend();
        depth += tokens[i].is("(") ? 1 : (tokens[i].is(")") ? -1 : 0);
        if (depth == 0 || (depth == 1 && tokens[i].is(","))) {
            arguments.push_back(tokens.subspan(first, i - first));
            first = i + 1;
        }
        if (depth == 0) {
            return arguments;
        }
    }
    return {};
}

bool wrapsLayoutCall(Run tokens) {
    return std::ranges::adjacent_find(tokens, [](const Token& name, const Token& next) {
               return isLayoutCall(name.text) && next.is("(");
           }) != tokens.end();
}

} // namespace

Tokens Preprocessor::run(const Tokens& tokens) {
    Tokens result;
    const auto isDirective = [](const Token& token) { return token.startsLine && token.is("#"); };
    for (auto at = tokens.begin(); at != tokens.end();) {
        auto end = at + 1;
        if (isDirective(*at)) {
            end = std::find_if(end, tokens.end(), [](const Token& token) { return token.startsLine; });
            obey({at + 1, end});
        } else {
            end = std::find_if(end, tokens.end(), isDirective);
            if (isActive()) {
                expand({at, end}, result);
            }
        }
        at = end;
    }
    return result;
}

bool Preprocessor::isDefined(std::string_view name) const {
    return m_macros.contains(name) || m_symbols.contains(std::string(name)) || name == "__CUDACC__" ||
           name == "__cplusplus";
}

bool Preprocessor::holds(std::string_view directive, Run condition) {
    if (directive.ends_with("def")) {
        return !condition.empty() && isDefined(condition.front().text) != directive.ends_with("ndef");
    }
    Tokens plain(condition.begin(), condition.end());
    bool isAsked = false;
    for (Token& token : plain) {
        if (token.is("defined")) {
            token = {Token::Kind::Punctuation, "+"};
            isAsked = true;
        } else if (token.isName() && isAsked) {
            token = {Token::Kind::Number, isDefined(token.text) ? "1" : "0"};
            isAsked = false;
        }
    }
    Tokens expanded;
    expand(plain, expanded);
    for (Token& token : expanded) {
        if (token.isName() && !token.is("true") && !m_symbols.contains(std::string(token.text))) {
            token = {Token::Kind::Number, "0"};
        }
    }
    return m_judge(expanded);
}

void Preprocessor::obey(Run directive) {
    if (directive.empty()) {
        return;
    }
    const std::string_view name = directive.front().text;
    const Run rest = directive.subspan(1);
    if (name == "if" || name == "ifdef" || name == "ifndef") {
        m_branches.push_back(!isActive() ? Branch::Done
                                         : (holds(name, rest) ? Branch::Taken : Branch::Waiting));
    } else if ((name == "else" || name.starts_with("elif")) && !m_branches.empty()) {
        Branch& branch = m_branches.back();
        if (branch != Branch::Waiting) {
            branch = Branch::Done;
        } else if (name == "else" || holds(name, rest)) {
            branch = Branch::Taken;
        }
    } else if (name == "endif" && !m_branches.empty()) {
        m_branches.pop_back();
    } else if (name == "define" && isActive() && !rest.empty() && rest.front().isName()) {
        define(rest);
    } else if (name == "undef" && isActive() && !rest.empty()) {
        m_macros.erase(rest.front().text);
    }
}

void Preprocessor::define(Run definition) {
    Macro macro{.body = definition.subspan(1)};
    if (!macro.body.empty() && macro.body.front().span.begin == definition.front().span.end) {
        for (const Run parameter : argumentsAt(macro.body, m_budget)) {
            macro.takesArguments = true;
            const std::string_view name = parameter.empty() ? "" : parameter.front().text;
            macro.parameters.push_back(name == "..." ? "__VA_ARGS__" : name);
            macro.body = {parameter.data() + parameter.size() + 1, definition.data() + definition.size()};
        }
    }
    m_macros[definition.front().text] = std::move(macro);
}

void Preprocessor::paste(Token& left, const Token& right) {
    m_budget.spend(std::ssize(left.text) + std::ssize(right.text));
    left.text =
        m_pastedText.emplace_back((std::string(left.text) + std::string(right.text)).substr(0, longestWord));
}

Tokens Preprocessor::substitute(const Macro& macro, const std::vector<Run>& arguments, const Token& use) {
    Tokens result;
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
        m_budget.spend(1 + std::ssize(macro.parameters));
        Token token = use;
        token.kind = macro.body[i].kind;
        token.text = macro.body[i].text;
        token.startsLine = use.startsLine && result.empty();
        const bool isPasted = i > 0 && macro.body[i - 1].is("##") && !result.empty();
        const std::size_t slot = std::ranges::find(macro.parameters, token.text) - macro.parameters.begin();
        Tokens piece;
        if (token.is("#")) {
            piece = {token};
            piece.front().kind = Token::Kind::Text;
            ++i;
        } else if (slot < macro.parameters.size() && slot < arguments.size()) {
            const Run last = token.is("__VA_ARGS__") ? arguments.back() : arguments[slot];
            expand({arguments[slot].data(), last.data() + last.size()}, piece);
        } else if (slot == macro.parameters.size() && !token.is("##")) {
            piece = {token};
        }
        if (isPasted && !piece.empty() && result.back().kind != Token::Kind::Punctuation) {
            paste(result.back(), piece.front());
            piece.erase(piece.begin());
        }
        result.insert(result.end(), piece.begin(), piece.end());
    }
    return result;
}

void Preprocessor::expand(Run tokens, Tokens& result) {
    const Budget::Level level(m_budget);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        m_budget.spend();
        const auto found = tokens[i].isName() ? m_macros.find(tokens[i].text) : m_macros.end();
        if (found == m_macros.end() || found->second.isExpanding) {
            result.push_back(tokens[i]);
            continue;
        }
        Macro& macro = found->second;
        Token use = tokens[i];
        std::vector<Run> arguments;
        if (macro.takesArguments) {
            arguments = argumentsAt(tokens.subspan(i + 1), m_budget);
            if (arguments.empty() || std::ranges::any_of(arguments, wrapsLayoutCall)) {
                result.push_back(use);
                continue;
            }
            i = arguments.back().data() + arguments.back().size() - tokens.data();
            use.span.end = greater(use.span.end, tokens[i].span.end);
        }
        use.isFromMacro = use.isFromMacro || macro.takesArguments;
        const Tokens body = substitute(macro, arguments, use);
        macro.isExpanding = true;
        expand(body, result);
        macro.isExpanding = false;
    }
}

} // namespace faltung::layout::source
