#include "core/generators/generator.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>
#include <fmt/ranges.h>
#include <ranges>

namespace faltung {

namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) {
        parts.emplace_back(part.begin(), part.end());
    }
    return parts;
}

template <class Number>
Number parseNumber(std::string_view text, std::string_view name) {
    Number value{};
    const auto [end, status] = [&] {
        // Apple's standard library reads only whole numbers.
        if constexpr (std::is_integral_v<Number>) {
            return std::from_chars(text.data(), text.data() + text.size(), value);
        } else {
            return fast_float::from_chars(text.data(), text.data() + text.size(), value);
        }
    }();
    if (status != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
        throw InputError(fmt::format("{} must be a number, not '{}'", name, text));
    }
    return value;
}

const Parameter& findParameter(const Generator& generator, std::string_view name) {
    std::vector<std::string_view> names;
    for (const Parameter& parameter : generator.parameters) {
        if (name == parameter.name) {
            return parameter;
        }
        names.emplace_back(parameter.name);
    }
    throw InputError(fmt::format("{} has no parameter '{}'; it takes {}", generator.name, name,
                                 names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

void checkValue(const Parameter& parameter, double value) {
    using enum Parameter::Kind;
    constexpr double largest = 1e9;
    if (!(std::abs(value) <= largest)) {
        throw InputError(
            fmt::format("{} must be at most {:g} in size, not {:g}", parameter.name, largest, value));
    }
    if (parameter.kind == Whole && (value != std::floor(value) || value < parameter.low)) {
        throw InputError(fmt::format("{} must be a whole number from {} up, not {}", parameter.name,
                                     parameter.low, value));
    }
    if (parameter.kind == Logarithmic && value < 1 / largest) {
        throw InputError(fmt::format("{} must be above zero, not {}", parameter.name, value));
    }
}

} // namespace

double GeneratorSpec::operator[](const std::string& parameter) const {
    const auto found = values.find(parameter);
    return found != values.end() ? found->second : findParameter(findGenerator(name), parameter).initial;
}

const Generator& findGenerator(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Generator& generator : generators()) {
        if (name == generator.name) {
            return generator;
        }
        names.emplace_back(generator.name);
    }
    throw InputError(fmt::format("there is no generator '{}'; there are {}", name, fmt::join(names, ", ")));
}

bool isGeneratorSpec(std::string_view text) {
    return std::ranges::any_of(
        generators(), [&](const Generator& one) { return text.substr(0, text.find(':')) == one.name; });
}

GeneratorSpec parseGenerator(std::string_view text) {
    const std::size_t colon = text.find(':');
    const Generator& generator = findGenerator(text.substr(0, colon));
    GeneratorSpec spec{.name = generator.name};
    for (const std::string_view item :
         split(colon == std::string_view::npos ? "" : text.substr(colon + 1), ',')) {
        const std::vector<std::string_view> sides = split(item, '=');
        if (sides.size() != 2) {
            throw InputError(fmt::format("'{}' in {} must have the form name=value", item, text));
        }
        if (sides[0] == "shape" && generator.role == Role::Signal) {
            for (const std::string_view length : split(sides[1], 'x')) {
                spec.shape.push_back(parseNumber<Index>(length, "each side of shape"));
            }
            continue;
        }
        const Parameter& parameter = findParameter(generator, sides[0]);
        checkValue(parameter, spec.values[parameter.name] = parseNumber<double>(sides[1], parameter.name));
    }
    return spec;
}

std::string formatGenerator(const GeneratorSpec& spec) {
    std::vector<std::string> items;
    if (!spec.shape.empty()) {
        items.push_back(fmt::format("shape={}", fmt::join(spec.shape, "x")));
    }
    for (const auto& [name, value] : spec.values) {
        items.push_back(fmt::format("{}={}", name, value));
    }
    return items.empty() ? spec.name : fmt::format("{}:{}", spec.name, fmt::join(items, ","));
}

Field generate(const GeneratorSpec& spec, int rank) {
    const Generator& generator = findGenerator(spec.name);
    for (const auto& [name, value] : spec.values) {
        checkValue(findParameter(generator, name), value);
    }
    if (generator.role == Role::Signal && spec.shape.empty()) {
        throw InputError(fmt::format("{0} is a signal and needs a size, as in {0}:shape=64x48", spec.name));
    }
    return generator.make(spec, generator.role == Role::Signal ? static_cast<int>(spec.shape.size()) : rank);
}

} // namespace faltung
