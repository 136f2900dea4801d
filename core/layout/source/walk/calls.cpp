#include "core/layout/source/walk/walker.h"

#include <cmath>

namespace faltung::layout::source {

namespace {

constexpr std::size_t deepestCall = 12;

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

/// Functions that take an array and leave its values alone.
bool onlyLooks(std::string_view name) {
    return isAnyOf(name, {"free", "fwrite", "assert", "cudaHostRegister", "cudaMemAdvise"}) ||
           name.ends_with("printf") || name.starts_with("cudaFree") || name.starts_with("cudaMemPrefetch") ||
           name.starts_with("cufft");
}

std::optional<double> mathFunction(std::string_view name, double a, double b) {
    name.remove_suffix(name.ends_with('f') ? 1 : 0);
    const std::map<std::string_view, double> results{{"ceil", std::ceil(a)},   {"floor", std::floor(a)},
                                                     {"round", std::round(a)}, {"sqrt", std::sqrt(a)},
                                                     {"log2", std::log2(a)},   {"pow", std::pow(a, b)}};
    const auto found = results.find(name);
    return found != results.end() && std::isfinite(found->second) ? std::optional(found->second)
                                                                  : std::nullopt;
}

} // namespace

Term Walker::call(std::string_view name, Index first, std::vector<Range> templateArguments) {
    std::vector<Range> configuration;
    if (accept("<<<")) {
        const Index start = m_rest.first;
        for (; !m_rest.isEmpty() && !token().is(">>>"); m_rest.first = m_tokens.after(m_rest.first)) {
            m_budget.spend();
        }
        configuration = m_tokens.split({start, m_rest.first});
        expect(">>>");
    }
    Call made{.name = name, .templateArguments = std::move(templateArguments)};
    made.argumentTokens = m_tokens.split(group(token().is("{") ? "{" : "("));
    made.tokens = {first, m_rest.first};
    for (const Range& argument : made.argumentTokens) {
        made.arguments.push_back(evaluate(argument));
    }
    if (m_context.isMuted) {
        return {};
    }
    return {configuration.size() >= 2 ? launch(made, configuration) : dispatch(made)};
}

std::vector<Value> Walker::valuesOf(const Call& call) {
    std::vector<Value> values(call.arguments.size());
    std::ranges::transform(call.arguments, values.begin(),
                           [this](const Term& term) { return valueOf(term); });
    return values;
}

Value Walker::dispatch(const Call& call) {
    if (const Function* function = m_tokens.functionNamed(call.name);
        function != nullptr && m_callStack.size() < deepestCall && !isLayoutCall(call.name) &&
        std::ranges::find(m_callStack, function, &Frame::function) == m_callStack.end()) {
        return enter(*function, call);
    }
    const std::vector<Value> values = valuesOf(call);
    if (callCuda(call, values)) {
        return Integer{};
    }
    if (isLayoutCall(call.name)) {
        noteUnread(call.tokens);
    }
    const auto result = values.empty() ? std::nullopt : callStandard(call, values);
    return result ? *result : callUnknown(call, values);
}

std::optional<Value> Walker::callStandard(const Call& call, const std::vector<Value>& values) {
    const std::string_view name = call.name;
    const Value& first = values.front();
    const Value& last = values.back();
    if (name.ends_with("_cast") && !call.templateArguments.empty()) {
        return convert(first, typeIn(call.templateArguments.front()).value_or(Type{}));
    }
    if (name == "dim3") {
        Address size = newMemory({}, *builtInType(name));
        initialize(size, call.argumentTokens, true);
        return size;
    }
    if (const auto type = typeIn({call.tokens.first, call.tokens.first + 1}); type && values.size() == 1) {
        return convert(first, *type);
    }
    if (name.ends_with("pointer_cast") ||
        isAnyOf(name, {"move", "cuConj", "cuConjf", "conj", "cuCreal", "cuCrealf"})) {
        return first;
    }
    if (isAnyOf(name, {"malloc", "calloc", "aligned_alloc", "fftw_malloc", "fftwf_malloc"})) {
        Address made = allocate({}, {}, name == "calloc" ? combine("*", first, last) : last, false);
        memory(made.memory).site = siteOf(call);
        return made;
    }
    if (name.starts_with("cuCmul")) {
        return combine("*", first, last);
    }
    if (std::holds_alternative<Sample>(first) && (name.starts_with("make_") || name == "complex" ||
                                                  typeIn({call.tokens.first, call.tokens.first + 1}))) {
        return combine("+", first, last);
    }
    if (isAnyOf(name, {"min", "max"}) && numberOf(first) && numberOf(last)) {
        return (*numberOf(first) < *numberOf(last)) == (name == "min") ? first : last;
    }
    if (numberOf(first) && numberOf(last)) {
        return mathFunction(name, *numberOf(first), *numberOf(last));
    }
    return std::nullopt;
}

Value Walker::callUnknown(const Call& call, const std::vector<Value>& values) {
    Value result = Unknown{};
    for (const Value& value : values) {
        const auto* address = std::get_if<Address>(&value);
        if (address != nullptr && !onlyLooks(call.name)) {
            Memory& target = memory(address->memory);
            if (target.isArray) {
                record(Escape{address->memory, std::string(call.name)}, siteOf(call));
            } else if (!call.name.starts_with("cuda")) {
                target.cells.clear();
            }
        } else if (std::holds_alternative<Sample>(value)) {
            result = Sample{std::get<Sample>(value).sources, 1, std::nullopt};
        }
    }
    // Every call of CUDA is taken to succeed, so the code that handles its failure is passed over.
    if (call.name.starts_with("cuda") || call.name.starts_with("cufft")) {
        return Integer{};
    }
    return result;
}

std::optional<Value> Walker::callMethod(const Term& object, std::string_view name) {
    const bool isUnwrapping = isAnyOf(name, {"data", "get", "begin", "real", "imag"});
    if ((!isUnwrapping && !isAnyOf(name, {"size", "resize"})) || m_tokens.functionNamed(name) != nullptr) {
        return std::nullopt;
    }
    const std::vector<Range> arguments = m_tokens.split(group("("));
    Value value = valueOf(object);
    if (isUnwrapping) {
        return value;
    }
    if (name == "resize" && object.place && !arguments.empty()) {
        fillContainer(*object.place, valueIn(arguments.front()));
        return Unknown{};
    }
    const Address storage = addressOf(value);
    const Memory& held = memory(storage.memory);
    if (held.bytes && storage.type.bytes()) {
        return Integer{*held.bytes / *storage.type.bytes()};
    }
    return held.missing.empty() ? symbol(held.name + ".size()") : Unknown{held.missing};
}

void Walker::bindParameters(const Function& function, const Call& call) {
    Scope scope{.isFunction = true};
    for (std::size_t i = 0; i < lesser(function.templateParameters.size(), call.templateArguments.size());
         ++i) {
        const std::string_view name = m_tokens[function.templateParameters[i].first + 1].text;
        if (const auto type = typeIn(call.templateArguments[i])) {
            scope.types[name] = *type;
        } else {
            store(scope.variables[name] = newMemory(std::string(name), {}),
                  valueIn(call.templateArguments[i]));
        }
    }
    m_scopes.push_back(std::move(scope));
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        m_rest = function.parameters[i];
        Type type = readType(true).value_or(Type{});
        const bool isReference = readPointers(type);
        if (!token().isName()) {
            continue;
        }
        const std::string_view name = m_tokens[m_rest.first++].text;
        if (token().is("[")) {
            group("[");
            readExtents(type);
            type.pointers += 1;
            type.extents.clear();
        }
        const Term* argument = i < call.arguments.size() ? &call.arguments[i] : nullptr;
        if (argument != nullptr && argument->place && isReference) {
            m_scopes.back().variables[name] = *argument->place;
            continue;
        }
        Value value = argument != nullptr ? valueOf(*argument) : Unknown{};
        if (argument == nullptr && !call.name.empty() && accept("=")) {
            value = valueOf(assignment());
        }
        if (argument != nullptr && type.pointers > 0 && std::holds_alternative<Unknown>(value)) {
            value = addressOf(value);
        }
        // A type that is not known, as of a template, leaves the argument its own.
        const Address place =
            declare(name, type.kind == Type::Kind::Unknown && argument != nullptr ? Type{} : type);
        store(place, value);
        if (argument != nullptr && argument->place && type.pointers == 0 &&
            !std::holds_alternative<Sample>(value)) {
            m_budget.spend(std::ssize(memory(argument->place->memory).members));
            memory(place.memory).members = memory(argument->place->memory).members;
        }
    }
}

Value Walker::enter(const Function& function, const Call& call) {
    const Nested nested(*this, function.body);
    const auto returned = std::exchange(m_returned, std::nullopt);
    m_entered.insert(&function);
    m_context.pass = nullptr;
    try {
        bindParameters(function, call);
        for (const Range& item : m_tokens.split(function.initializers)) {
            const Value value = m_tokens.inside(item.first + 1).isEmpty()
                                    ? Integer{}
                                    : valueIn(m_tokens.inside(item.first + 1));
            const Nested outside(*this, item);
            m_scopes.push_back({.isFunction = true});
            const Address field = variable(m_tokens[item.first].text);
            field.type.container == Type::Container::None ? store(field, value) : fillContainer(field, value);
        }
    } catch (const NotUnderstood&) {
        noteUnread(function.whole);
    }
    m_callStack.push_back({&function, m_context.doubtfulFrom});
    runBlock(function.body);
    Value result = m_returned && !m_callStack.back().mayHaveReturned ? *m_returned : Unknown{};
    m_callStack.pop_back();
    m_returned = returned;
    return result;
}

Value Walker::launch(const Call& call, const std::vector<Range>& configuration) {
    const Function* kernel = m_tokens.functionNamed(call.name);
    if (kernel == nullptr || m_context.launch != nullptr) {
        return callUnknown(call, valuesOf(call));
    }
    Launch made{siteOf(call)};
    for (const Term& argument : call.arguments) {
        made.site.values.push_back(constantOf(valueOf(argument)));
    }
    const std::array sizes{evaluate(configuration[0]), evaluate(configuration[1])};
    made.site.grid = siteOf(configuration[0]).call;
    made.site.blockSize = constantOf(valueOf(sizes[1]));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string_view letter = std::string_view("xyz").substr(axis, 1);
        const auto sizeOn = [&](const Term& size) -> Value {
            const Value whole = valueOf(size);
            const auto* temporary = std::get_if<Address>(&whole);
            if (temporary != nullptr || (size.place && memory(size.place->memory).members.contains("x"))) {
                const Address place = temporary != nullptr ? *temporary : *size.place;
                return memory(place.memory).members.contains(letter) ? load(member(place, letter, {}))
                                                                     : Integer{1};
            }
            return axis == 0 ? whole : Integer{1};
        };
        const Value grid = sizeOn(sizes[0]);
        const Value block = sizeOn(sizes[1]);
        const auto set = [&](std::string_view name, const Value& value) {
            memory(member(variable(name), letter, {}).memory).cells[0] = value;
        };
        set("gridDim", grid);
        set("blockDim", block);
        set("blockIdx", newCounter(constantOf(grid)));
        set("threadIdx", newCounter(constantOf(block)));
        const int both = newCounter(constantOf(combine("*", grid, block))).terms.begin()->first;
        made.counters.push_back({both - 2, both - 1, both});
    }
    const Nested nested(*this, m_rest);
    m_context.launch = &made;
    const std::size_t unreadBefore = m_program.unreadLines.size();
    enter(*kernel, call);
    // What a line that was not understood does to the arguments is not known.
    if (m_program.unreadLines.size() > unreadBefore) {
        callUnknown(call, valuesOf(call));
    }
    return Unknown{};
}

} // namespace faltung::layout::source
