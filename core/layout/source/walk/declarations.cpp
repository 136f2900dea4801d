#include "core/layout/source/walk/walker.h"

#include <ranges>

namespace faltung::layout::source {

namespace {

constexpr std::size_t mostExtents = 8;

bool mayFollowDeclaredName(const Token& token) {
    return token.kind == Token::Kind::End || token.is("=") || token.is(";") || token.is(",") ||
           token.is("[") || token.is("(") || token.is("{");
}

} // namespace

const Type* Walker::namedType(std::string_view name) const {
    for (const Scope& scope : std::views::reverse(m_scopes)) {
        if (const auto found = scope.types.find(name); found != scope.types.end()) {
            return &found->second;
        }
    }
    return nullptr;
}

Type Walker::readTemplateType(std::string_view name, const std::vector<Range>& arguments) {
    const Nested nested(*this, {arguments.front().first, m_tokens.size()});
    Type type = readType(true).value_or(Type{});
    readPointers(type);
    if (name == "complex") {
        return {Type::Kind::Complex, 2 * lesser<Index>(type.scalarBytes, 8), name};
    }
    if (name == "array" && arguments.size() == 2 && type.extents.size() < mostExtents) {
        type.extents.insert(type.extents.begin(),
                            greater<Index>(constantOf(valueIn(arguments[1])).value_or(0), 0));
    } else if (name.ends_with("vector")) {
        ++type.pointers;
        type.container =
            name == "vector" || name == "host_vector" ? Type::Container::Host : Type::Container::Device;
    } else if (name.ends_with("_ptr")) {
        ++type.pointers;
    } else {
        return {.name = name};
    }
    return type;
}

std::optional<Type> Walker::readType(bool mayBeUnknown) {
    const Index first = m_rest.first;
    const auto skipQualifiers = [this] {
        while (isQualifier(token().text)) {
            ++m_rest.first;
        }
    };
    skipQualifiers();
    while (token().isName() && token(1).is("::")) {
        m_rest.first += 2;
    }
    m_budget.spend(m_rest.first - first);
    const Token& word = token();
    std::optional<Type> type = builtInType(word.text);
    const Index afterName = m_tokens.afterAngles(m_rest.first + 1);
    if (const Type* named = namedType(word.text)) {
        type = *named;
    } else if (word.isName() && !type && afterName > m_rest.first + 3 &&
               (mayBeUnknown || word.is("complex"))) {
        type = readTemplateType(word.text, m_tokens.split({m_rest.first + 2, afterName - 1}));
    } else if (word.isName() && !type && mayBeUnknown) {
        type = Type{.name = word.text};
    }
    if (!type) {
        m_rest.first = first;
        return std::nullopt;
    }
    m_rest.first = afterName;
    // Of `unsigned long long int`, the word that is not `int` or a sign gives the size.
    for (; type->isInteger() && builtInType(token().text); ++m_rest.first) {
        type = token().is("int") || token().is("unsigned") ? type : builtInType(token().text);
    }
    skipQualifiers();
    return type;
}

/// Returns whether it is a reference.
bool Walker::readPointers(Type& type) {
    bool isReference = false;
    for (; token().is("*") || token().is("&") || token().is("&&") || isQualifier(token().text);
         ++m_rest.first) {
        m_budget.spend();
        type.pointers += token().is("*") ? 1 : 0;
        isReference = isReference || token().text.starts_with('&');
    }
    return isReference;
}

// A type that the snippet does not define is told from a value by the star after it.
std::optional<Type> Walker::typeIn(Range range) {
    const Nested nested(*this, range);
    auto type = readType(m_tokens[range.end - 1].is("*"));
    if (type) {
        readPointers(*type);
    }
    return m_rest.isEmpty() ? type : std::nullopt;
}

void Walker::readExtents(Type& type) {
    Shape extents;
    while (token().is("[")) {
        const Range size = group("[");
        extents.push_back(size.isEmpty() ? 0 : greater<Index>(constantOf(valueIn(size)).value_or(0), 0));
    }
    type.extents.insert(type.extents.begin(), extents.begin(), extents.end());
    if (type.extents.size() > mostExtents) {
        throw NotUnderstood();
    }
}

bool Walker::runDeclaration() {
    const Index first = m_rest.first;
    const auto type = readType(true);
    const Index afterType = m_rest.first;
    Type ignored;
    readPointers(ignored);
    const bool isKnown = type && type->kind != Type::Kind::Unknown;
    const bool isDeclaration = type && token().isName() && (isKnown || mayFollowDeclaredName(token(1))) &&
                               (isKnown || !token().startsLine) && !isLayoutCall(token().text);
    m_rest.first = isDeclaration ? afterType : first;
    if (isDeclaration) {
        do {
            runDeclarator(*type);
        } while (accept(","));
    }
    return isDeclaration;
}

void Walker::runDeclarator(const Type& base) {
    Type type = base;
    const bool isReference = readPointers(type);
    if (!token().isName()) {
        throw NotUnderstood();
    }
    const std::string_view name = token().text;
    ++m_rest.first;
    readExtents(type);
    const bool hasEquals = accept("=");
    if (hasEquals && !token().is("{")) {
        const Term initial = assignment();
        if (isReference && initial.place) {
            m_scopes.back().variables[name] = *initial.place;
        } else if (const Value value = valueOf(initial); type.container != Type::Container::None) {
            fillContainer(declare(name, type), value);
        } else {
            store(declare(name, type), value);
        }
        return;
    }
    const bool isList = token().is("{");
    std::vector<Range> values;
    if (isList || token().is("(")) {
        values = m_tokens.split(group(isList ? "{" : "("));
        std::erase_if(values, [](const Range& value) { return value.isEmpty(); });
        if (!isList && (m_tokens.functionNamed(name) != nullptr ||
                        (!values.empty() && typeIn({values[0].first, values[0].first + 1}).has_value() &&
                         !m_tokens[values[0].first + 1].is("(")) ||
                        (!values.empty() && isQualifier(m_tokens[values[0].first].text)))) {
            return; // A function's prototype.
        }
    }
    if (!type.extents.empty() && type.extents.front() == 0 && isList) {
        type.extents.front() = std::ssize(values);
    }
    const Address place = declare(name, type);
    if (const Function* constructor = type.pointers == 0 ? m_tokens.functionNamed(type.name) : nullptr) {
        Call call;
        std::ranges::transform(values, std::back_inserter(call.arguments),
                               [this](Range r) { return evaluate(r); });
        enter(*constructor, call);
    } else if (isList || !values.empty()) {
        initialize(place, values, isList);
    }
}

void Walker::initialize(const Address& place, const std::vector<Range>& values, bool isList) {
    const Type& type = place.type;
    if (type.kind == Type::Kind::Dim3 && type.isScalar()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            store(member(place, std::string_view("xyz").substr(axis, 1), {}),
                  axis < values.size() ? valueIn(values[axis]) : Integer{1});
        }
    } else if (type.container != Type::Container::None && !isList) {
        fillContainer(place, valueIn(values.front()));
    } else if (type.container != Type::Container::None || !type.extents.empty()) {
        if (type.container != Type::Container::None) {
            fillContainer(place, Integer{std::ssize(values)});
        }
        const Value first = load(place);
        const bool isOfSizes = type.kind == Type::Kind::Integer && type.element().isScalar();
        const Index count = type.extents.empty() ? 0 : lesser<Index>(type.extents.front(), 4);
        for (Index i = 0; isOfSizes && i < lesser<Index>(greater(count, std::ssize(values)), 64); ++i) {
            store(addressOf(combine("+", first, Integer{i})),
                  i < std::ssize(values) ? valueIn(values[i]) : Integer{});
        }
    } else if (values.size() <= 1) {
        store(place, values.empty() ? Integer{} : valueIn(values.front()));
    } else if (type.kind == Type::Kind::Complex) {
        store(place, combine("+", valueIn(values[0]), valueIn(values[1])));
    }
}

void Walker::fillContainer(const Address& place, const Value& countOrSource) {
    const Type element = place.type.element();
    const auto* source = std::get_if<Address>(&countOrSource);
    Value bytes = combine("*", countOrSource, element.bytes() ? Value(Integer{*element.bytes()}) : Unknown{});
    if (source != nullptr && memory(source->memory).bytes) {
        bytes = Integer{*memory(source->memory).bytes};
    }
    const Address storage =
        allocate(memory(place.memory).name, element, bytes, place.type.container == Type::Container::Device);
    memory(storage.memory).site = siteOf(m_statement);
    store(place, storage);
    if (source != nullptr && element.isInteger()) {
        m_budget.spend(std::ssize(memory(source->memory).cells));
        memory(storage.memory).cells = memory(source->memory).cells;
    } else if (source != nullptr) {
        Transfer copy{sweepOf(storage), sweepOf(*source)};
        if (constantOf(bytes) > 0) {
            copy.to.axes = copy.from.axes = {{*constantOf(bytes), 1}};
        }
        record(copy, siteOf(m_statement));
    }
}

/// Takes `struct Name { float re, im; }` and its typedef for a complex type.
bool Walker::runComplexDefinition() {
    const Index keyword = m_rest.first + (token().is("typedef") ? 1 : 0);
    const Index brace = keyword + (m_tokens[keyword + 1].is("{") ? 1 : 2);
    const auto part = builtInType(m_tokens[brace + 1].text);
    if (!m_tokens[keyword].is("struct") || !m_tokens[brace].is("{") || !part ||
        part->kind != Type::Kind::Real) {
        return false;
    }
    const Index end = m_tokens.after(brace);
    const bool isOneList = end == brace + 7 && m_tokens[brace + 3].is(",");
    if (!isOneList && (end != brace + 8 || !m_tokens[brace + 4].is(part->name))) {
        return false;
    }
    for (const Index name : {keyword + 1, end}) {
        if (m_tokens[name].isName()) {
            m_scopes.back().types[m_tokens[name].text] = {Type::Kind::Complex, 2 * part->scalarBytes};
        }
    }
    m_rest.first = m_tokens.afterStatement(end);
    return true;
}

bool Walker::runTypeDefinition() {
    const Index first = m_rest.first;
    if (runComplexDefinition()) {
        return true;
    }
    if (token().is("namespace") || (token().is("extern") && token(1).kind == Token::Kind::Text) ||
        ((token().is("class") || token().is("struct")) && (token(2).is("{") || token(2).is(":")))) {
        // Members count as global variables, which is right for a snippet with one object.
        const bool hasOnlyPrefix = token().is("extern") && !token(2).is("{");
        while (!m_rest.isEmpty() && !token().is("{") && !token().is(";") &&
               (!hasOnlyPrefix || m_rest.first < first + 2)) {
            m_budget.spend();
            ++m_rest.first;
        }
        if (token().is("{")) {
            runBlock(group("{"));
        }
    } else if (accept("enum")) {
        while (token().isName() || token().is(":")) {
            ++m_rest.first;
        }
        Value next = Integer{};
        for (const Range& item : token().is("{") ? m_tokens.split(group("{")) : std::vector<Range>()) {
            next = m_tokens[item.first + 1].is("=") ? valueIn({item.first + 2, item.end}) : next;
            store(declare(m_tokens[item.first].text, {}), next);
            next = combine("+", next, Integer{1});
        }
    } else if (accept("typedef") || accept("using")) {
        const Index end = m_tokens.afterStatement(first);
        const bool isAlias = token(1).is("=");
        std::string_view name = token().text;
        m_rest.first += isAlias ? 2 : 0;
        auto type = readType(true);
        if (type) {
            readPointers(*type);
        }
        if (type && (isAlias || (m_tokens[first].is("typedef") && token().isName()))) {
            name = isAlias ? name : m_tokens[m_rest.first++].text;
            readExtents(*type);
            m_scopes.back().types[name] = *type;
        }
        m_rest.first = end;
    }
    return m_rest.first > first;
}

} // namespace faltung::layout::source
