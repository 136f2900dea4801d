#pragma once

#include "core/array/field.h"

#include <map>
#include <string_view>

namespace faltung {

enum class Role { Signal, Kernel };

struct Parameter {
    enum class Kind { Linear, Logarithmic, Whole };

    const char* name;
    const char* label;
    double initial;
    /// A slider's ends. A typed value may be higher; lower only for a linear parameter.
    double low;
    double high;
    Kind kind = Kind::Linear;
};

/// A generator and what to give it.
struct GeneratorSpec {
    std::string name;
    /// Parameters that are left out have their initial value.
    std::map<std::string, double> values;
    /// A signal's size. A kernel takes its size from its parameters.
    Shape shape;

    double operator[](const std::string& parameter) const;
    bool operator==(const GeneratorSpec&) const = default;
};

struct Generator {
    const char* name;
    const char* title;
    Role role;
    std::vector<Parameter> parameters;
    Field (*make)(const GeneratorSpec& spec, int rank);
};

const std::vector<Generator>& generators();

/// Throws InputError, which lists the names.
const Generator& findGenerator(std::string_view name);

/// Whether `text` starts with a generator's name, alone or before a colon.
bool isGeneratorSpec(std::string_view text);

/// Reads such as "gaussian:sigma=3" or "noise:shape=480x640,seed=2". Throws InputError.
GeneratorSpec parseGenerator(std::string_view text);
std::string formatGenerator(const GeneratorSpec& spec);

/// A float32 signal of the spec's shape, or a float64 kernel with `rank` space axes. Throws InputError.
Field generate(const GeneratorSpec& spec, int rank);

} // namespace faltung
