#include "core/layout/source/walk/walker.h"

namespace faltung::layout::source {

namespace {

/// A site quotes no more than this on either side of a call, however long its line is.
constexpr Index widestMargin = 400;

} // namespace

Program walk(std::string_view text, const Symbols& symbols) {
    requireReadable(text);
    Budget budget;
    Preprocessor preprocessor(symbols, budget, [&](const Tokens& condition) {
        return Walker(text, condition, symbols, budget).isTrue();
    });
    return Walker(text, preprocessor.run(tokenize(text)), symbols, budget).run();
}

Walker::Walker(std::string_view text, Tokens tokens, const Symbols& symbols, Budget& budget)
    : m_text(text), m_symbols(symbols), m_budget(budget), m_tokens(std::move(tokens), budget) {}

Program Walker::run() {
    runBlock({0, m_tokens.size()});
    m_returned.reset();
    if (const Function* main = m_tokens.functionNamed("main")) {
        m_program.hasMain = true;
        enter(*main, {});
    }
    if (!m_program.hasMain || m_program.plans.empty()) {
        runUncalledFunctions();
    }
    std::ranges::stable_sort(m_program.unreadLines, {}, &Origin::line);
    const auto repeats = std::ranges::unique(m_program.unreadLines, {}, &Origin::line);
    m_program.unreadLines.erase(repeats.begin(), repeats.end());
    return std::move(m_program);
}

// Those that no other function names come first, so that the rest are reached with their arguments.
void Walker::runUncalledFunctions() {
    std::set<std::string_view> named;
    for (const Function& function : m_tokens.functions()) {
        m_tokens.hasToken(function.body, [&](const Token& word) {
            if (m_tokens.functionNamed(word.text) != nullptr) {
                named.insert(word.text);
            }
            return false;
        });
    }
    for (const bool isNamed : {false, true}) {
        for (const Function& function : m_tokens.functions()) {
            if (!function.isDeviceCode && !m_entered.contains(&function) &&
                named.contains(function.name) == isNamed) {
                enter(function, {});
            }
        }
    }
}

bool Walker::isTrue() {
    try {
        return truthOf(valueIn({0, m_tokens.size()})).value_or(false);
    } catch (const NotUnderstood&) {
        return false;
    }
}

const Token& Walker::token(Index ahead) const {
    return m_tokens[m_rest.first + ahead < m_rest.end ? m_rest.first + ahead : -1];
}

bool Walker::accept(std::string_view spelling) {
    const bool isThere = token().is(spelling);
    m_rest.first += isThere ? 1 : 0;
    return isThere;
}

void Walker::expect(std::string_view spelling) {
    if (!accept(spelling)) {
        throw NotUnderstood();
    }
}

Range Walker::group(std::string_view opener) {
    const Index first = m_rest.first;
    if (!token().is(opener) || !m_tokens.isClosed(first)) {
        throw NotUnderstood();
    }
    m_rest.first = m_tokens.after(first);
    return m_tokens.inside(first);
}

std::string Walker::spell(Range range) const {
    constexpr std::size_t longestName = 80;
    std::string text;
    for (Index at = range.first; at < range.end && text.size() < longestName; ++at) {
        text += m_tokens[at].text.substr(0, longestName);
    }
    return text;
}

Site Walker::siteOf(Range range) const {
    const Token& first = m_tokens[range.first];
    Site site;
    site.call = {first.span.begin, greater(first.span.end, m_tokens[range.end - 1].span.end)};
    const auto isLineEnd = [this](Index at) { return m_text[at] == '\n' || m_text[at] == '\r'; };
    Span lines = site.call;
    while (lines.begin > greater<Index>(site.call.begin - widestMargin, 0) && !isLineEnd(lines.begin - 1)) {
        --lines.begin;
    }
    while (lines.end < lesser<Index>(site.call.end + widestMargin, std::ssize(m_text)) &&
           !isLineEnd(lines.end)) {
        ++lines.end;
    }
    while (lines.begin < site.call.begin && (m_text[lines.begin] == ' ' || m_text[lines.begin] == '\t')) {
        ++lines.begin;
    }
    m_budget.spend(10 + (lines.end - lines.begin) / 16);
    site.origin = {first.line, std::string(m_text.substr(lines.begin, lines.end - lines.begin))};
    site.textBegin = lines.begin;
    return site;
}

Site Walker::siteOf(const Call& call) const {
    Site site = siteOf(call.tokens);
    site.function = call.name;
    site.name = m_tokens[call.tokens.first].span;
    site.isEditable = !m_tokens[call.tokens.first].isFromMacro;
    Index previousEnd = site.name.end;
    for (const Range& argument : call.argumentTokens) {
        const Span span{m_tokens[argument.first].span.begin, m_tokens[argument.end - 1].span.end};
        site.isEditable =
            site.isEditable && previousEnd < span.begin && span.begin < span.end && span.end < site.call.end;
        site.arguments.push_back(span);
        previousEnd = span.end;
    }
    return site;
}

void Walker::noteUnread(Range range) {
    if (m_tokens[range.first].line > 0) {
        m_program.unreadLines.push_back(siteOf({range.first, range.first + 1}).origin);
    }
}

void Walker::record(decltype(Event::what) what, const Site& site) {
    m_budget.spend(40 + std::ssize(site.origin.text) / 16 + std::ssize(site.arguments));
    if (!m_context.isMuted) {
        m_program.events.push_back({std::move(what), site});
    }
}

} // namespace faltung::layout::source
