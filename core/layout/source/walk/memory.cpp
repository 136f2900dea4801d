#include "core/layout/source/walk/walker.h"

#include <fmt/format.h>
#include <ranges>

namespace faltung::layout::source {

namespace {

std::optional<Index> constantOffset(const Address& place) {
    return place.offsetBytes ? constantOf(*place.offsetBytes) : std::nullopt;
}

/// Whether the place is an element of an array of samples, and not of sizes, pointers or handles.
bool holdsSamples(const Memory& memory, const Address& place) {
    const bool isUntyped = place.type.isScalar() && place.type.kind == Type::Kind::Unknown;
    return memory.isArray &&
           (place.type.isFloating() || (isUntyped && (memory.isOnDevice || !constantOffset(place))));
}

} // namespace

Address Walker::newMemory(std::string name, const Type& type) {
    m_budget.spend(12 + std::ssize(name) / 16);
    Memory& made = m_program.memories.emplace_back();
    made.name = std::move(name);
    made.type = type;
    made.isArray = !type.extents.empty();
    made.bytes = type.bytes();
    return {static_cast<int>(m_program.memories.size()) - 1, Integer{}, type};
}

Address Walker::allocate(std::string name, const Type& element, const Value& bytes, bool isOnDevice) {
    const Address address = newMemory(std::move(name), element);
    Memory& made = memory(address.memory);
    made.isArray = true;
    made.isOnDevice = isOnDevice;
    made.bytes = constantOf(bytes);
    made.missing = unknownFrom(bytes).symbols;
    return address;
}

Address Walker::declare(std::string_view name, const Type& type) {
    return m_scopes.back().variables[name] = newMemory(std::string(name), type);
}

// A snippet may use a name that it never declares, which then counts as a global variable.
Address Walker::variable(std::string_view name) {
    for (const Scope& scope : std::views::reverse(m_scopes)) {
        if (const auto found = scope.variables.find(name); found != scope.variables.end()) {
            return found->second;
        }
        if (scope.isFunction) {
            break;
        }
    }
    auto& globals = m_scopes.front().variables;
    if (!globals.contains(name)) {
        globals[name] = newMemory(std::string(name), {});
    }
    return globals[name];
}

Address Walker::member(const Address& object, std::string_view name, std::string spelling) {
    auto& members = memory(object.memory).members;
    if (!members.contains(name)) {
        const Address made = newMemory(std::move(spelling), {});
        members[name] = made.memory;
        // The parts of a complex variable start as whatever the whole holds.
        const auto& cells = memory(object.memory).cells;
        if (cells.contains(0) && std::holds_alternative<Sample>(cells.at(0))) {
            memory(made.memory).cells[0] = cells.at(0);
        }
    }
    return {members[name], Integer{}, memory(members[name]).type};
}

Value Walker::symbol(const std::string& name, int from) const {
    const auto given = m_symbols.find(name);
    const auto number = given == m_symbols.end() || given->second < -(Index{1} << 61)
                            ? std::nullopt
                            : checkedSum(given->second, 0);
    return number ? Value(Integer{*number}) : Unknown{{name}, from};
}

Value Walker::load(const Address& place) {
    const Budget::Level level(m_budget);
    if (!place.type.extents.empty()) {
        return Address{place.memory, place.offsetBytes, place.type.element()};
    }
    Memory& from = memory(place.memory);
    if (holdsSamples(from, place)) {
        if (m_context.launch == nullptr && !constantOffset(place)) {
            record(Load{sweepOf(place)}, siteOf(m_statement));
        }
        return Sample{{place}};
    }
    if (place.type.kind != Type::Kind::Dim3 && from.members.contains("x")) {
        if (const Value part = load(member(place, "x", {})); std::holds_alternative<Sample>(part)) {
            return part;
        }
    }
    const auto offset = constantOffset(place);
    if (const auto cell = from.cells.find(offset.value_or(-1)); cell != from.cells.end()) {
        const auto* unknown = std::get_if<Unknown>(&cell->second);
        if (unknown == nullptr || !unknown->symbols.empty()) {
            return cell->second;
        }
    }
    if (!offset) {
        return Unknown{};
    }
    if (from.isArray) {
        return symbol(fmt::format("{}[{}]", from.name, *offset / place.type.bytes().value_or(1)));
    }
    if (place.type.pointers > 0) {
        return from.cells[0] = allocate(from.name, place.type.element(), Unknown{}, false);
    }
    return convert(symbol(from.name, place.memory), place.type);
}

Value Walker::valueOf(const Term& term) {
    return term.place ? load(*term.place) : term.value;
}

void Walker::store(const Address& place, Value value) {
    if (m_context.isMuted) {
        return;
    }
    Memory& to = memory(place.memory);
    const auto* sample = std::get_if<Sample>(&value);
    if (holdsSamples(to, place)) {
        Store event{.to = sweepOf(place)};
        if (sample != nullptr) {
            std::ranges::transform(sample->sources, std::back_inserter(event.sources),
                                   [this](const Address& source) { return sweepOf(source); });
            event.degree = sample->degree;
            event.factor = m_context.doubtfulFrom ? std::nullopt : sample->factor;
        }
        const Launch* launch = m_context.launch;
        event.kernel = launch != nullptr ? launch->site.function : "";
        record(std::move(event), launch != nullptr ? launch->site : siteOf(m_statement));
        return;
    }
    value = convert(std::move(value), place.type);
    if (const auto* address = std::get_if<Address>(&value); address && memory(address->memory).name.empty()) {
        memory(address->memory).name = to.name;
        memory(address->memory).type = address->type;
    }
    // An array of handles or pointers that a loop fills keeps one value for all of them.
    const Index offset = constantOffset(place).value_or(-1);
    if (offset < 0) {
        to.cells.clear();
    }
    Value& cell = to.cells[offset];
    const bool isInDoubt = m_context.doubtfulFrom > place.memory && !std::holds_alternative<Address>(value) &&
                           !std::holds_alternative<PlanHandle>(value);
    if (isInDoubt && sample != nullptr) {
        std::get<Sample>(value).factor.reset();
    } else if (isInDoubt && numberOf(value) != numberOf(cell)) {
        value = Unknown{};
    }
    cell = std::move(value);
    if (std::holds_alternative<Sample>(cell)) {
        to.members.clear();
    }
}

// What is used as a pointer, but never allocated, gets memory of unknown size under its own name.
Address Walker::addressOf(const Value& value) {
    if (const auto* address = std::get_if<Address>(&value)) {
        return *address;
    }
    const auto* unknown = std::get_if<Unknown>(&value);
    if (unknown == nullptr || unknown->memory < 0) {
        return allocate({}, {}, Unknown{}, false);
    }
    Memory& holder = memory(unknown->memory);
    if (!std::holds_alternative<Address>(holder.cells[0])) {
        holder.cells[0] = allocate(holder.name, {}, Unknown{}, false);
    }
    return std::get<Address>(holder.cells[0]);
}

Integer Walker::newCounter(std::optional<Index> count) {
    m_counts.push_back(count);
    return {0, {{static_cast<int>(m_counts.size()) - 1, 1}}};
}

Sweep Walker::sweepOf(const Address& address) const {
    Sweep sweep{.memory = address.memory, .type = address.type};
    if (!address.offsetBytes) {
        return sweep;
    }
    std::vector<Axis> axes;
    for (const auto& [counter, step] : address.offsetBytes->terms) {
        auto count = m_counts[counter];
        if (const auto limit = m_context.limits.find(counter); count && limit != m_context.limits.end()) {
            count = lesser(*count, limit->second);
        }
        if (!count || *count < 1 || step < 0 || !checkedProduct(*count, step)) {
            return sweep;
        }
        if (*count > 1) {
            axes.push_back({*count, step});
        }
    }
    std::ranges::sort(axes, std::greater(), &Axis::stepBytes);
    sweep.offsetBytes = address.offsetBytes->constant;
    sweep.axes = std::move(axes);
    return sweep;
}

} // namespace faltung::layout::source
