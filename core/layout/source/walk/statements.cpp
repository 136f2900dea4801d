#include "core/layout/source/walk/walker.h"

#include <fmt/format.h>

namespace faltung::layout::source {

namespace {

/// Loops that build up a size, as over the axes of a shape, are this short.
constexpr Index longestUnrolled = 8;

bool changesOperand(const Token& token) {
    const bool isComparison = token.is("==") || token.is("!=") || token.is("<=") || token.is(">=");
    return token.is("++") || token.is("--") ||
           (token.kind == Token::Kind::Punctuation && token.text.ends_with('=') && !isComparison);
}

bool isLayoutToken(const Token& token) {
    return isLayoutCall(token.text);
}

} // namespace

void Walker::runBlock(Range range) {
    const Nested nested(*this, range);
    while (!m_rest.isEmpty() && !m_returned && (m_context.pass == nullptr || !m_context.pass->hasBroken)) {
        const Index first = m_rest.first;
        try {
            runStatement();
        } catch (const NotUnderstood&) {
            m_budget.spend(100);
            noteUnread({first, m_rest.first});
            // Prose has no semicolons, so the next line may well be code again.
            m_rest.first = m_tokens.after(greater(first, m_rest.first - 1));
            while (!m_rest.isEmpty() && !token().startsLine && !m_tokens[m_rest.first - 1].is(";")) {
                m_rest.first = m_tokens.after(m_rest.first);
            }
            m_rest.first = greater(m_rest.first, first + 1);
        }
    }
}

void Walker::runStatement() {
    const Budget::Level level(m_budget);
    m_statement = {m_rest.first, m_rest.first + 1};
    if (const Function* function = m_tokens.functionAt(m_rest.first)) {
        m_rest.first = function->whole.end;
    } else if (token().is("{")) {
        const Range body = group("{");
        const Nested nested(*this, body);
        m_scopes.emplace_back();
        runBlock(body);
    } else if (token().isName() && token(1).is(":")) {
        m_rest.first += 2;
    } else if (!accept(";") && !accept("}") && !accept("...") && !runKeyword() && !runTypeDefinition()) {
        if (!runDeclaration()) {
            do {
                assignment();
            } while (accept(","));
        }
        if (!accept(";") && !m_rest.isEmpty() && !token().startsLine) {
            throw NotUnderstood();
        }
    }
}

bool Walker::runKeyword() {
    const Range statement{m_rest.first, m_rest.end};
    if (accept("if")) {
        runIf();
    } else if (accept("for")) {
        runFor();
    } else if (accept("while") || accept("switch") || accept("catch")) {
        const Range head = group("(");
        const Range body{m_rest.first, m_tokens.afterStatement(m_rest.first)};
        const bool isLoop = m_tokens[statement.first].is("while");
        if (!isLoop && m_tokens.hasToken(body, isLayoutToken)) {
            noteUnread(statement);
        } else if (!isLoop || !unroll(head, {}, body, std::nullopt)) {
            runRepeated(body);
        }
        m_rest.first = body.end;
    } else if (accept("return")) {
        runReturn();
    } else if (accept("case")) {
        conditional();
        expect(":");
    } else if (accept("break")) {
        if (Pass* pass = m_context.pass) {
            pass->hasBroken = true;
            pass->isCertain = pass->doubtfulFrom == m_context.doubtfulFrom && m_context.limits.empty();
        }
    } else if (accept("continue") || accept("goto") || accept("throw") || accept("delete") ||
               accept("template")) {
        m_rest.first = m_tokens.afterStatement(m_rest.first);
    } else {
        // The `while` that ends a `do` is then read as a loop with no body.
        return accept("do") || accept("try") || accept("else");
    }
    return true;
}

void Walker::runReturn() {
    const Value value = token().is(";") ? Unknown{} : valueOf(assignment());
    if (!m_callStack.empty()) {
        m_returned = value;
        if (m_context.doubtfulFrom != m_callStack.back().doubtfulFrom) {
            passOverReturn();
        }
    }
}

void Walker::passOverReturn() {
    if (std::exchange(m_returned, std::nullopt)) {
        m_callStack.back().mayHaveReturned = true;
    }
}

void Walker::runIf() {
    const int line = m_tokens[m_rest.first].line;
    accept("constexpr");
    std::vector<Range> head = m_tokens.split(group("("), ";");
    if (head.empty()) {
        throw NotUnderstood();
    }
    runBlock({head.front().first, head.back().first});
    const Value condition = valueIn(head.back());
    const Range whenTrue{m_rest.first, m_tokens.afterStatement(m_rest.first)};
    Range whenFalse{whenTrue.end, whenTrue.end};
    if (m_tokens[whenTrue.end].is("else")) {
        whenFalse = {whenTrue.end + 1, m_tokens.afterStatement(whenTrue.end + 1)};
    }
    m_rest.first = whenFalse.end;

    const auto* bounds = std::get_if<Bounds>(&condition);
    if (const auto truth = truthOf(condition)) {
        runBlock(*truth ? whenTrue : whenFalse);
    } else if (bounds != nullptr && whenFalse.isEmpty() && bounds->outcome) {
        const Nested nested(*this, whenTrue);
        m_context.limits.insert(bounds->limits.begin(), bounds->limits.end());
        runBlock(whenTrue);
        passOverReturn();
    } else if (bounds != nullptr && whenFalse.isEmpty() &&
               m_tokens.hasToken(whenTrue, [](const Token& word) { return word.is("return"); })) {
        m_context.limits.insert(bounds->limits.begin(), bounds->limits.end());
    } else if (!whenFalse.isEmpty() && m_tokens.hasToken({whenTrue.first, whenFalse.end}, isLayoutToken)) {
        // Reading both branches would mix one's plan with the other's buffers.
        m_program.assumptions.insert(
            fmt::format("the `else` of line {}, whose condition is not known", line));
        m_program.doubtfulSymbols.merge(unknownFrom(condition).symbols);
        runBlock(whenTrue);
        passOverReturn();
    } else {
        const Nested nested(*this, whenTrue);
        m_context.doubtfulFrom = static_cast<int>(m_program.memories.size());
        runBlock(whenTrue);
        runBlock(whenFalse);
    }
}

std::vector<std::string_view> Walker::changedVariables(Range range) {
    m_budget.spend((range.end - range.first) / 4);
    std::vector<std::string_view> names;
    for (Index at = range.first; at < range.end; ++at) {
        const Token& before = m_tokens[at - 1];
        const Index next = m_tokens[at + 1].is("[") ? m_tokens.after(at + 1) : at + 1;
        const bool isDeclaredOrMember =
            (before.isName() && !before.is("else")) || before.is(".") || before.is("->");
        if (m_tokens[at].isName() && !isDeclaredOrMember &&
            (changesOperand(m_tokens[next]) || before.is("++") || before.is("--"))) {
            names.push_back(m_tokens[at].text);
        }
    }
    return names;
}

// The body is read once, so a number that it changes has no one value, in it or after it.
void Walker::runRepeated(Range body) {
    const Nested nested(*this, body);
    m_context.pass = nullptr;
    const auto names = changedVariables(body);
    const auto forget = [&] {
        for (const std::string_view name : names) {
            const Address place = variable(name);
            if (!memory(place.memory).isArray && place.type.pointers == 0 &&
                !std::holds_alternative<Address>(memory(place.memory).cells[0])) {
                store(place, Unknown{});
            }
        }
    };
    forget();
    runBlock(body);
    passOverReturn();
    forget();
}

bool Walker::unroll(Range condition, Range step, Range body, std::optional<Index> trips) {
    const auto isSize = [this](std::string_view name) {
        return variable(name).type.kind == Type::Kind::Integer;
    };
    const auto isLoop = [](const Token& word) {
        return word.is("for") || word.is("continue") || isLayoutToken(word);
    };
    if (trips > longestUnrolled || m_tokens.hasToken(body, isLoop) || !truthOf(valueIn(condition)) ||
        (trips && std::ranges::none_of(changedVariables(body), isSize))) {
        return false;
    }
    // A loop of another form, such as one that doubles a length, is followed for as long as a size can grow.
    const Nested nested(*this, body);
    Pass pass{m_context.doubtfulFrom};
    m_context.pass = &pass;
    for (int trip = 0; trip < 64 && !m_returned; ++trip) {
        const auto goesOn = truthOf(valueIn(condition));
        if (goesOn != true) {
            return goesOn.has_value();
        }
        runBlock(body);
        if (pass.hasBroken) {
            return pass.isCertain;
        }
        runBlock(step);
    }
    return m_returned.has_value();
}

void Walker::runFor() {
    const std::vector<Range> parts = m_tokens.split(group("("), ";");
    const Range body{m_rest.first, m_tokens.afterStatement(m_rest.first)};
    m_rest.first = body.end;
    const Nested nested(*this, body);
    m_scopes.emplace_back();
    if (parts.size() != 3 || parts[1].isEmpty()) {
        runRepeated(body);
        return;
    }
    runBlock(parts[0]);
    const Range test = parts[1];
    const Range step = parts[2];
    const std::string_view name = m_tokens[test.first].text;
    const std::string_view relation = m_tokens[test.first + 1].text;
    const std::string stepText = spell(step);
    const bool countsUp =
        m_tokens[test.first].isName() && (relation == "<" || relation == "<=" || relation == "!=");
    const bool isUnitStep =
        std::ranges::any_of(std::array{"{0}++", "++{0}", "{0}+=1", "{0}={0}+1"},
                            [&](auto form) { return stepText == fmt::format(fmt::runtime(form), name); });
    const Value start = countsUp ? load(variable(name)) : Unknown{};
    const Value limit =
        countsUp ? combine("+", valueIn({test.first + 2, test.end}), Integer{relation == "<=" ? 1 : 0})
                 : Unknown{};
    const auto trips = isUnitStep ? constantOf(combine("-", limit, start)) : std::nullopt;
    if (unroll(test, step, body, trips) || (trips && *trips <= 0)) {
        return;
    }
    // Threads that each start at their own index and stride by the grid cover the whole range together.
    const auto* first = std::get_if<Integer>(&start);
    const bool isGridStride =
        m_context.launch != nullptr && !isUnitStep && first != nullptr && first->constant == 0 &&
        first->terms.size() == 1 && m_tokens[step.first + 1].is("+=") &&
        constantOf(valueIn({step.first + 2, step.end})) == m_counts[first->terms.begin()->first];
    Value index = Unknown{};
    if (isGridStride) {
        index = newCounter(constantOf(limit));
    } else if (isUnitStep && first != nullptr) {
        index = combine("+", start, newCounter(trips));
    }
    for (const std::string_view changed : changedVariables(step)) {
        memory(variable(changed).memory).cells[0] = changed == name ? index : Unknown{};
    }
    runRepeated(body);
    if (countsUp) {
        store(variable(name), Unknown{});
    }
}

} // namespace faltung::layout::source
