#include "core/layout/source/walk/walker.h"

namespace faltung::layout::source {

namespace {

/// 0 for anything but a binary operator.
int precedenceOf(const Token& token) {
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = token.kind == Token::Kind::Punctuation ? levels.find(token.text) : levels.end();
    return found == levels.end() ? 0 : found->second;
}

bool startsOperand(const Token& token) {
    return token.isName() || token.kind == Token::Kind::Number || token.is("(");
}

Term placeAt(const Address& address) {
    return {Unknown{}, address};
}

} // namespace

Term Walker::evaluate(Range range) {
    const Nested nested(*this, range);
    Term result = assignment();
    while (accept(",")) {
        result = assignment();
    }
    if (!m_rest.isEmpty()) {
        throw NotUnderstood();
    }
    return result;
}

void Walker::assign(const Term& target, const Value& value) {
    if (!target.place || target.isImaginaryPart) {
        return;
    }
    if (target.place->type.container != Type::Container::None && std::holds_alternative<Address>(value)) {
        fillContainer(*target.place, value);
    } else {
        store(*target.place, value);
    }
}

Term Walker::assignment() {
    const Budget::Level level(m_budget);
    Term target = conditional();
    const std::string_view operation = token().text;
    if (token().kind != Token::Kind::Punctuation || !operation.ends_with('=')) {
        return target;
    }
    ++m_rest.first;
    Value value = valueOf(assignment());
    if (operation != "=") {
        value = apply(operation.substr(0, operation.size() - 1), valueOf(target), value);
    }
    assign(target, value);
    return {value};
}

Term Walker::conditional() {
    Term test = binary(1);
    if (!accept("?")) {
        return test;
    }
    const Value condition = valueOf(test);
    const auto truth = truthOf(condition);
    const auto branch = [&](bool isTaken) {
        Index end = 0;
        Value value;
        {
            const Nested nested(*this, m_rest);
            m_context.isMuted = m_context.isMuted || !isTaken;
            value = valueOf(assignment());
            end = m_rest.first;
        }
        m_rest.first = end;
        return value;
    };
    const Value whenTrue = branch(truth != false);
    expect(":");
    const Value whenFalse = branch(truth == false);
    if (truth) {
        return {*truth ? whenTrue : whenFalse};
    }
    return {unknownFrom(condition, combine("^", whenTrue, whenFalse))};
}

Value Walker::apply(std::string_view operation, const Value& a, const Value& b) {
    Value result = combine(operation, a, b);
    if (auto* sum = std::get_if<Integer>(&result); sum != nullptr && m_context.launch != nullptr) {
        // blockIdx * blockDim + threadIdx counts through the whole grid.
        for (const auto& [block, thread, both] : m_context.launch->counters) {
            if (sum->terms.contains(block) && sum->terms.contains(thread) && m_counts[thread] &&
                checkedProduct(sum->terms[thread], *m_counts[thread]) == sum->terms[block]) {
                sum->terms[both] = sum->terms[thread];
                sum->terms.erase(block);
                sum->terms.erase(thread);
            }
        }
    }
    const auto* sample = std::get_if<Sample>(&result);
    if (sample != nullptr && m_context.launch == nullptr && operation != "<<" &&
        std::holds_alternative<Sample>(a) != std::holds_alternative<Sample>(b) &&
        precedenceOf({Token::Kind::Punctuation, operation}) >= 9) {
        record(Rescale{sample->sources.front().memory, sample->factor}, siteOf(m_statement));
    }
    return result;
}

Term Walker::binary(int lowestPrecedence) {
    Term left = unary();
    for (int level = precedenceOf(token()); level >= lowestPrecedence; level = precedenceOf(token())) {
        const std::string_view operation = token().text;
        ++m_rest.first;
        const Value first = valueOf(left);
        const Value second = valueOf(binary(level + 1));
        // What goes into a stream does not make the stream a sample.
        left = {operation == "<<" && std::holds_alternative<Sample>(second)
                    ? first
                    : apply(operation, first, second)};
    }
    return left;
}

Term Walker::sizeOf() {
    std::optional<Type> type;
    const Index first = m_rest.first;
    if (token().is("(")) {
        type = typeIn(group("("));
    }
    if (!type) {
        m_rest.first = first;
        const Term operand = unary();
        type = operand.place ? operand.place->type : Type{};
    }
    const std::string spelling = spell({first, m_rest.first});
    return {type->bytes() ? Integer{*type->bytes()} : symbol("sizeof" + spelling)};
}

Term Walker::newArray() {
    Type type = readType(true).value_or(Type{});
    readPointers(type);
    Value count = Integer{1};
    if (token().is("[")) {
        count = valueIn(group("["));
    }
    if (token().is("(") || token().is("{")) {
        group(token().text);
    }
    return {allocate({}, type, combine("*", count, type.bytes() ? Value(Integer{*type.bytes()}) : Unknown{}),
                     false)};
}

Term Walker::unary() {
    const Budget::Level level(m_budget);
    if (accept("sizeof")) {
        return sizeOf();
    }
    if (accept("new")) {
        return newArray();
    }
    if (token().is("(") && m_tokens.isClosed(m_rest.first)) {
        const Range inside = m_tokens.inside(m_rest.first);
        const bool isForeignType =
            inside.end == inside.first + 1 && token(1).isName() && startsOperand(token(3));
        if (const auto type = isForeignType && !typeIn(inside) ? Type{} : typeIn(inside)) {
            group("(");
            return {convert(valueOf(unary()), *type)};
        }
    }
    if (accept("&")) {
        const Term operand = unary();
        return {operand.place ? Value(*operand.place) : Unknown{}};
    }
    if (accept("*")) {
        return placeAt(addressOf(valueOf(unary())));
    }
    if (accept("!")) {
        return {logicalNot(valueOf(unary()))};
    }
    if (token().is("++") || token().is("--")) {
        const std::string_view operation = m_tokens[m_rest.first++].text.substr(1);
        Term operand = unary();
        assign(operand, combine(operation, valueOf(operand), Integer{1}));
        return operand;
    }
    if (token().is("-") || token().is("+") || token().is("~")) {
        const Token& sign = m_tokens[m_rest.first++];
        const Value value = combine("*", valueOf(unary()), Integer{sign.is("+") ? 1 : -1});
        return {sign.is("~") ? combine("-", value, Integer{1}) : value};
    }
    return postfix();
}

/// Reads the name after a dot or an arrow.
Term Walker::select(const Term& object, Index first) {
    const bool isArrow = m_tokens[m_rest.first - 1].is("->");
    const std::string_view name = token().text;
    if (!token().isName()) {
        throw NotUnderstood();
    }
    ++m_rest.first;
    if (token().is("(")) {
        const auto result = callMethod(object, name);
        return result ? Term{*result} : call(name, m_rest.first - 1, {});
    }
    if (m_tokens[first].is("this") && m_rest.first == first + 3) {
        const Nested nested(*this, m_rest);
        m_scopes.push_back({.isFunction = true});
        return placeAt(variable(name));
    }
    if (!isArrow && !object.place) {
        return object;
    }
    const Address place = isArrow ? addressOf(valueOf(object)) : *object.place;
    if (const Memory& whole = memory(place.memory);
        whole.isArray && (name == "x" || name == "y" || whole.isOnDevice || place.type.isFloating())) {
        return {Unknown{}, place, name == "y" || name.starts_with("im")};
    }
    return placeAt(member(place, name, spell({first, m_rest.first})));
}

Term Walker::postfix() {
    const Index first = m_rest.first;
    Term result = primary();
    while (true) {
        m_budget.spend();
        if (token().is("[")) {
            Address array = addressOf(valueOf(result));
            if (array.type.kind == Type::Kind::Unknown && !memory(array.memory).isOnDevice &&
                array.type.isScalar() && memory(array.memory).site.origin.line == 0 &&
                !memory(array.memory).bytes) {
                // An array that is never declared is one of sizes wherever its elements matter.
                array.type.scalarBytes = 4;
            }
            result = placeAt(addressOf(combine("+", array, valueIn(group("[")))));
        } else if (accept(".") || accept("->")) {
            result = select(result, first);
        } else if (token().is("++") || token().is("--")) {
            const Value before = valueOf(result);
            assign(result, combine(m_tokens[m_rest.first++].text.substr(1), before, Integer{1}));
            result = {before};
        } else {
            return result;
        }
    }
}

Term Walker::primary() {
    if (token().kind == Token::Kind::Number) {
        return {parseNumber(m_tokens[m_rest.first++].text)};
    }
    if (token().kind == Token::Kind::Text) {
        while (token().kind == Token::Kind::Text) {
            ++m_rest.first;
        }
        return {};
    }
    if (token().is("(")) {
        return evaluate(group("("));
    }
    if (token().is("{")) {
        const std::vector<Range> parts = m_tokens.split(group("{"));
        return {parts.size() == 2 ? combine("+", valueIn(parts[0]), valueIn(parts[1])) : Unknown{}};
    }
    accept("::");
    while (token().isName() && token(1).is("::")) {
        m_rest.first += 2;
    }
    if (!token().isName()) {
        throw NotUnderstood();
    }
    const Index first = m_rest.first++;
    const std::string_view name = m_tokens[first].text;
    std::vector<Range> templateArguments;
    if (const Index end = m_tokens.afterAngles(m_rest.first);
        end > m_rest.first && (m_tokens[end].is("(") || m_tokens[end].is("<<<") || m_tokens[end].is("{"))) {
        // Where the brackets end in `>>`, that token closes the last argument too.
        templateArguments = m_tokens.split({m_rest.first + 1, m_tokens[end - 1].is(">") ? end - 1 : end});
        m_rest.first = end;
    }
    if (token().is("(") || token().is("<<<") || (token().is("{") && !token().startsLine)) {
        return call(name, first, std::move(templateArguments));
    }
    if (const auto constant = builtInConstant(name)) {
        return {Integer{*constant}};
    }
    return placeAt(variable(name));
}

} // namespace faltung::layout::source
