#include "core/layout/source/walk/value.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace faltung::layout::source {

namespace {

/// No index of a real program has more counters, nor a product more sources, nor a size more symbols.
constexpr std::size_t mostParts = 12;

Value integerOrUnknown(std::optional<Index> number) {
    return number ? Value(Integer{*number}) : Unknown{};
}

/// a + factor * b
std::optional<Integer> addScaled(Integer a, const Integer& b, Index factor) {
    const auto add = [factor](Index& to, Index part) {
        const auto product = checkedProduct(part, factor);
        const auto sum = product ? checkedSum(to, *product) : product;
        to = sum.value_or(0);
        return sum.has_value();
    };
    bool fits = add(a.constant, b.constant);
    for (const auto& [counter, step] : b.terms) {
        fits = add(a.terms[counter], step) && fits;
    }
    std::erase_if(a.terms, [](const auto& term) { return term.second == 0; });
    return fits && a.terms.size() <= mostParts ? std::optional(a) : std::nullopt;
}

template <class Number>
std::optional<bool> compare(std::string_view operation, Number a, Number b) {
    if (operation == "==" || operation == "!=") {
        return (a == b) == (operation == "==");
    }
    if (operation == "<" || operation == ">=") {
        return (a < b) == (operation == "<");
    }
    if (operation == ">" || operation == "<=") {
        return (a > b) == (operation == ">");
    }
    return std::nullopt;
}

std::optional<Index> combineConstants(std::string_view operation, Index a, Index b) {
    if (const auto outcome = compare(operation, a, b)) {
        return *outcome ? 1 : 0;
    }
    if (operation == "/" || operation == "%") {
        return b == 0 ? std::nullopt : std::optional(operation == "/" ? a / b : a % b);
    }
    if (operation == "<<" || operation == ">>") {
        if (b < 0 || b > 61) {
            return std::nullopt;
        }
        return operation == "<<" ? checkedProduct(a, Index{1} << b) : a >> b;
    }
    return checkedSum(operation == "&" ? a & b : (operation == "|" ? a | b : a ^ b), 0);
}

Value boundsOf(std::string_view operation, const Integer& index, const Integer& limit) {
    const bool isOrder = operation == "<" || operation == "<=" || operation == ">" || operation == ">=";
    if (!isOrder || !limit.terms.empty() || index.terms.size() != 1 || index.terms.begin()->second != 1) {
        return Unknown{};
    }
    const Index slack = operation == "<=" || operation == ">" ? 1 : 0;
    return Bounds{operation.front() == '<',
                  {{index.terms.begin()->first, limit.constant - index.constant + slack}}};
}

Value combineIntegers(std::string_view operation, const Integer& a, const Integer& b) {
    std::optional<Integer> result;
    if (operation == "+" || operation == "-") {
        result = addScaled(a, b, operation == "+" ? 1 : -1);
    } else if (operation == "*") {
        if (a.terms.empty() || b.terms.empty()) {
            result = a.terms.empty() ? addScaled({}, b, a.constant) : addScaled({}, a, b.constant);
        }
    } else if (a.terms.empty() && b.terms.empty()) {
        return integerOrUnknown(combineConstants(operation, a.constant, b.constant));
    } else {
        return boundsOf(operation, a, b);
    }
    return result ? Value(*result) : Unknown{};
}

Value combineReals(std::string_view operation, double a, double b) {
    if (const auto outcome = compare(operation, a, b)) {
        return Integer{*outcome ? 1 : 0};
    }
    switch (operation.front()) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        return operation == "/" && b != 0 ? Value(a / b) : Unknown{};
    }
}

Value combineLogic(bool isAnd, const Value& a, const Value& b) {
    const auto left = truthOf(a);
    const auto right = truthOf(b);
    if (left == !isAnd || right == !isAnd || (left && right)) {
        return Integer{(left == !isAnd || right == !isAnd) != isAnd ? 1 : 0};
    }
    if (left || right) {
        return left ? b : a;
    }
    const auto* first = std::get_if<Bounds>(&a);
    const auto* second = std::get_if<Bounds>(&b);
    if (first == nullptr || second == nullptr || first->outcome != isAnd || second->outcome != isAnd ||
        first->limits.size() > mostParts) {
        return unknownFrom(a, b);
    }
    Bounds both = *first;
    both.limits.insert(second->limits.begin(), second->limits.end());
    return both;
}

Value moved(Address address, const Value& count, Index sign) {
    const auto* steps = std::get_if<Integer>(&count);
    const auto bytes = constantOf(count) == 0 ? 1 : address.type.bytes();
    address.offsetBytes = steps != nullptr && bytes && address.offsetBytes
                              ? addScaled(*address.offsetBytes, *steps, sign * *bytes)
                              : std::nullopt;
    return address;
}

Value combineSamples(std::string_view operation, Sample a, const Sample& b) {
    for (const Address& source : b.sources) {
        if (std::ranges::none_of(a.sources,
                                 [&](const Address& known) { return known.isSamePlace(source); }) &&
            a.sources.size() < mostParts) {
            a.sources.push_back(source);
        }
    }
    if (operation == "*" && a.factor && b.factor && a.degree + b.degree == 2) {
        a.factor = *a.factor * *b.factor;
        a.degree = 2;
    } else if ((operation != "+" && operation != "-") || a.degree != b.degree || a.factor != b.factor) {
        a.factor.reset();
    }
    return a;
}

Value scaled(Sample sample, std::optional<double> factor) {
    const bool isUsable = factor && sample.factor && std::isnormal(*sample.factor * *factor);
    // The sign only tells a conjugate from the value.
    sample.factor = isUsable ? std::optional(std::abs(*sample.factor * *factor)) : std::nullopt;
    return sample;
}

} // namespace

std::optional<Index> constantOf(const Value& value) {
    const auto* integer = std::get_if<Integer>(&value);
    return integer != nullptr && integer->terms.empty() ? std::optional(integer->constant) : std::nullopt;
}

std::optional<double> numberOf(const Value& value) {
    if (const auto constant = constantOf(value)) {
        return static_cast<double>(*constant);
    }
    return std::holds_alternative<double>(value) ? std::optional(std::get<double>(value)) : std::nullopt;
}

std::optional<bool> truthOf(const Value& value) {
    if (const auto number = numberOf(value)) {
        return *number != 0;
    }
    return std::holds_alternative<Address>(value) ? std::optional(true) : std::nullopt;
}

Unknown unknownFrom(const Value& a, const Value& b) {
    Unknown result;
    for (const Value* operand : {&a, &b}) {
        if (const auto* unknown = std::get_if<Unknown>(operand);
            unknown && result.symbols.size() < mostParts) {
            result.symbols.insert(unknown->symbols.begin(), unknown->symbols.end());
        }
    }
    return result;
}

Value parseNumber(std::string_view text) {
    std::string digits(text);
    std::erase(digits, '\'');
    const char* end = digits.data() + digits.size();
    const bool isHex = digits.starts_with("0x") || digits.starts_with("0X");
    if (!isHex && digits.find_first_of(".eE") != std::string::npos) {
        double real = 0;
        return fast_float::from_chars(digits.data(), end, real).ec == std::errc() ? Value(real) : Unknown{};
    }
    const bool isBinary = digits.starts_with("0b");
    const int base = isHex ? 16 : (isBinary ? 2 : (digits.starts_with('0') ? 8 : 10));
    Index whole = 0;
    const auto parsed = std::from_chars(digits.data() + (isHex || isBinary ? 2 : 0), end, whole, base);
    return parsed.ec == std::errc() ? integerOrUnknown(checkedSum(whole, 0)) : Unknown{};
}

Value combine(std::string_view operation, const Value& a, const Value& b) {
    if (operation == "&&" || operation == "||") {
        return combineLogic(operation == "&&", a, b);
    }
    if (std::holds_alternative<Integer>(a) && std::holds_alternative<Integer>(b)) {
        return combineIntegers(operation, std::get<Integer>(a), std::get<Integer>(b));
    }
    if (numberOf(a) && numberOf(b)) {
        return combineReals(operation, *numberOf(a), *numberOf(b));
    }
    const bool isSecondSpecial = std::holds_alternative<Address>(b) || std::holds_alternative<Sample>(b);
    if (const auto* address = std::get_if<Address>(&a); address != nullptr && !isSecondSpecial) {
        if (operation == "+" || operation == "-") {
            return moved(*address, b, operation == "+" ? 1 : -1);
        }
        return constantOf(b) == 0 ? combine(operation, Integer{1}, b) : Unknown{};
    }
    if (const auto* sample = std::get_if<Sample>(&a)) {
        if (const auto* other = std::get_if<Sample>(&b)) {
            return combineSamples(operation, *sample, *other);
        }
        const auto number = operation == "*" || operation == "/" ? numberOf(b) : std::nullopt;
        return scaled(*sample, operation == "/" && number && *number != 0 ? 1 / *number : number);
    }
    if (isSecondSpecial && !std::holds_alternative<Address>(a)) {
        const bool commutes = operation == "*" || operation == "+" || operation == "==" || operation == "!=";
        return combine(commutes ? operation : "^", b, a);
    }
    return unknownFrom(a, b);
}

Value logicalNot(const Value& value) {
    if (const auto* bounds = std::get_if<Bounds>(&value)) {
        return Bounds{!bounds->outcome, bounds->limits};
    }
    const auto truth = truthOf(value);
    return truth ? Value(Integer{*truth ? 0 : 1}) : unknownFrom(value);
}

Value convert(Value value, const Type& type) {
    if (auto* address = std::get_if<Address>(&value); address != nullptr && type.pointers > 0) {
        address->type = type.element();
    } else if (const auto* real = std::get_if<double>(&value); real != nullptr && type.isInteger()) {
        return std::abs(*real) < 1e18 ? Value(Integer{static_cast<Index>(*real)}) : Unknown{};
    } else if (const auto number = numberOf(value); number && type.isFloating()) {
        return *number;
    }
    return value;
}

} // namespace faltung::layout::source
