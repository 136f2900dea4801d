#pragma once

#include "core/layout/source/walk/type.h"

#include <map>
#include <set>
#include <variant>

/// A loop's body is read once, with its counter left open. So a whole number is a constant plus multiples
/// of counters, and an index such as `row * pitch + column` shows the layout that the program means.
namespace faltung::layout::source {

struct Integer {
    Index constant = 0;
    /// From a counter's number to its factor. Every counter starts at 0.
    std::map<int, Index> terms;

    bool operator==(const Integer&) const = default;
};

struct Unknown {
    /// The names whose values would settle it.
    std::set<std::string> symbols;
    /// The variable that it was read from as it is, if any.
    int memory = -1;
};

struct Address {
    int memory = 0;
    /// None where it is not known.
    std::optional<Integer> offsetBytes = Integer{};
    /// Of what it points at.
    Type type;

    bool isSamePlace(const Address& other) const {
        return memory == other.memory && offsetBytes && offsetBytes == other.offsetBytes;
    }
};

/// A value that comes from the program's arrays of samples.
struct Sample {
    std::vector<Address> sources;
    /// 1 for a source's own value, and 2 for the product of two.
    int degree = 1;
    /// What that is multiplied by. None where something else was done to it.
    std::optional<double> factor = 1;
};

/// A test such as `i < n`: if it comes out as `outcome`, each counter stays below its limit.
struct Bounds {
    bool outcome = true;
    std::map<int, Index> limits;
};

struct PlanHandle {
    int plan = 0;
};

using Value = std::variant<Unknown, Integer, double, Address, Sample, Bounds, PlanHandle>;

std::optional<Index> constantOf(const Value& value);
std::optional<double> numberOf(const Value& value);
std::optional<bool> truthOf(const Value& value);

/// Unknown for want of whatever the operands want.
Unknown unknownFrom(const Value& a, const Value& b = Integer{});

Value parseNumber(std::string_view text);
/// Any of C's binary operators but assignment and the comma.
Value combine(std::string_view operation, const Value& a, const Value& b);
Value logicalNot(const Value& value);
Value convert(Value value, const Type& type);

} // namespace faltung::layout::source
