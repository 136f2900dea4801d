#include "core/layout/cufft_codes.h"
#include "core/layout/source/walk/walker.h"

#include <fmt/format.h>

namespace faltung::layout::source {

namespace {

/// What cudaMallocPitch rounds a row up to on every current card.
constexpr Index pitchAlignment = 512;

/// Takes a planner's arguments one by one, and keeps the names that stand in the way.
class PlanArguments {
public:
    PlanArguments(const std::vector<Value>& values, std::function<Value(const Value&, Index)> elementOf)
        : m_values(values), m_elementOf(std::move(elementOf)) {}

    Index number() { return known(next()); }
    Index numberOr(Index fallback) { return constantOf(next()).value_or(fallback); }

    /// None for NULL. cuFFT ignores an embed's first entry, so `first` may stand in for it.
    std::optional<Shape> array(Index rank, std::optional<Index> first = std::nullopt) {
        const Value& pointer = next();
        if (constantOf(pointer) == 0) {
            return std::nullopt;
        }
        Shape sizes;
        for (Index axis = 0; axis < rank; ++axis) {
            const Value size = m_elementOf(pointer, axis);
            sizes.push_back(axis == 0 && first && !constantOf(size) ? *first : known(size));
        }
        return sizes;
    }

    Embedding embedding(const Shape& n) {
        Embedding side{array(std::ssize(n), n.empty() ? 1 : n.front())};
        side.stride = side.embed ? number() : numberOr(1);
        side.dist = side.embed ? number() : numberOr(0);
        return side;
    }

    bool isComplete = true;
    std::set<std::string> missing;

private:
    const Value& next() {
        if (++m_position >= m_values.size()) {
            throw NotUnderstood();
        }
        return m_values[m_position];
    }

    Index known(const Value& value) {
        isComplete = isComplete && constantOf(value);
        missing.merge(unknownFrom(value).symbols);
        return constantOf(value).value_or(1);
    }

    const std::vector<Value>& m_values;
    std::function<Value(const Value&, Index)> m_elementOf;
    /// Argument 0 is the handle.
    std::size_t m_position = 0;
};

std::optional<FftPlan> readPlan(PlanArguments& arguments, Planner planner, bool isXt) {
    FftPlan plan;
    std::optional<TransformType> type;
    if (planner == Planner::PlanMany) {
        const Index rank = arguments.number();
        plan.n = arguments.array(std::clamp<Index>(rank, 0, 4)).value_or(Shape());
        plan.input = arguments.embedding(plan.n);
        const Index inputType = isXt ? arguments.number() : 0;
        plan.output = arguments.embedding(plan.n);
        type = isXt ? typeFromDataTypes(inputType, arguments.number()) : typeFromCode(arguments.number());
    } else {
        for (int axis = 0; axis <= static_cast<int>(planner); ++axis) {
            plan.n.push_back(arguments.number());
        }
        type = typeFromCode(arguments.number());
    }
    if (planner == Planner::PlanMany || planner == Planner::Plan1d) {
        plan.batch = arguments.number();
    }
    if (!type || !arguments.isComplete) {
        return std::nullopt;
    }
    plan.type = *type;
    return plan;
}

} // namespace

bool Walker::callCuda(const Call& call, const std::vector<Value>& values) {
    const std::string_view name = call.name;
    const std::size_t count = values.size();
    const auto is = [name](std::string_view plain) {
        return name == plain || name == std::string(plain) + "Async";
    };
    if (((is("cudaMalloc") || is("cudaMallocManaged") || is("cudaMallocHost") || is("cudaHostAlloc")) &&
         count >= 2) ||
        (is("cudaMallocPitch") && count == 4)) {
        callMalloc(call, values);
    } else if (((is("cudaMemcpy") || is("memcpy")) && count >= 3) || (is("cudaMemcpy2D") && count >= 6)) {
        callMemcpy(call, values);
    } else if ((is("cudaMemset") || is("memset")) && count >= 3) {
        record(Store{.to = sweepOf(addressOf(values[0]))}, siteOf(call));
    } else if (plannerNamed(name) && count > 0) {
        callPlanner(call, values);
    } else if ((name.starts_with("cufftExec") || is("cufftXtExec")) && count >= 3) {
        callExec(call, values);
    } else if (is("cufftSetCompatibilityMode") && count > 0) {
        if (const auto* handle = std::get_if<PlanHandle>(&values.front())) {
            m_program.plans[handle->plan].compatibilityCall = siteOf(call);
        }
    } else {
        return false;
    }
    return true;
}

void Walker::callMalloc(const Call& call, const std::vector<Value>& values) {
    const Address cast = addressOf(values[0]);
    const Memory& holder = memory(cast.memory);
    // The cast to void** hides the pointer's own type.
    Address pointer = cast;
    pointer.type = holder.type.extents.empty() ? holder.type : holder.type.element();
    Value bytes = values[1];
    if (call.name == "cudaMallocPitch") {
        const Address pitchPlace = addressOf(values[1]);
        const std::string& pitchName = memory(pitchPlace.memory).name;
        Value pitch = symbol(pitchName);
        if (!constantOf(pitch)) {
            const Value blocks =
                combine("/", combine("+", values[2], Integer{pitchAlignment - 1}), Integer{pitchAlignment});
            pitch = combine("*", blocks, Integer{pitchAlignment});
            m_program.assumptions.insert(
                fmt::format("a card whose cudaMallocPitch does not round `{}` up to a "
                            "multiple of {} bytes",
                            pitchName, pitchAlignment));
        }
        store(pitchPlace, pitch);
        bytes = combine("*", pitch, values[3]);
    }
    const Address made = allocate(holder.name, pointer.type.element(), bytes,
                                  call.name.find("Host") == std::string_view::npos);
    memory(made.memory).site = siteOf(call);
    memory(made.memory).sizeArgument = call.name == "cudaMallocPitch" ? -1 : 1;
    store(pointer, made);
}

void Walker::callMemcpy(const Call& call, const std::vector<Value>& values) {
    const bool isPitched = call.name.starts_with("cudaMemcpy2D");
    const auto side = [&](std::size_t pointer) {
        Address address = addressOf(values[pointer]);
        const Value& width = values[isPitched ? 4 : 2];
        Sweep unsized = sweepOf(address);
        if (isPitched) {
            const Value rows = combine("*", newCounter(constantOf(values[5])), values[pointer + 1]);
            address = addressOf(combine("+", convert(address, {Type::Kind::Integer, 1, {}, 1}), rows));
        }
        Sweep sweep = sweepOf(address);
        sweep.type = unsized.type;
        if (!sweep.offsetBytes || constantOf(width) <= 0) {
            unsized.axes.clear();
            return unsized;
        }
        sweep.axes.push_back({*constantOf(width), 1});
        return sweep;
    };
    const Transfer copy{side(0), side(isPitched ? 2 : 1)};
    // Where the snippet does not allocate an array, the direction of a copy tells where it lies.
    if (const auto kind =
            values.size() > (isPitched ? 6U : 3U) ? constantOf(values[isPitched ? 6 : 3]) : std::nullopt) {
        memory(copy.to.memory).isOnDevice |= kind == 1 || kind == 3;
        memory(copy.from.memory).isOnDevice |= kind == 2 || kind == 3;
    }
    record(copy, siteOf(call));
}

void Walker::callPlanner(const Call& call, const std::vector<Value>& values) {
    PlanArguments arguments(values, [this](const Value& pointer, Index axis) {
        Address sizes = addressOf(pointer);
        if (sizes.type.kind == Type::Kind::Unknown) {
            sizes.type = *builtInType("int");
        }
        return load(addressOf(combine("+", sizes, Integer{axis})));
    });
    PlanCall plan{.planner = *plannerNamed(call.name), .site = siteOf(call)};
    plan.fft = readPlan(arguments, plan.planner, call.name.starts_with("cufftXt"));
    plan.missing = arguments.missing;
    if (!plan.fft && plan.missing.empty()) {
        noteUnread(call.tokens);
    }
    const bool takesAddress = call.name.starts_with("cufftPlan");
    const auto handle = takesAddress ? addressOf(values[0]) : call.arguments[0].place;
    plan.name = handle ? memory(handle->memory).name : "plan";
    m_budget.spend(1000);
    m_program.plans.push_back(std::move(plan));
    if (handle) {
        store(*handle, PlanHandle{static_cast<int>(m_program.plans.size()) - 1});
    }
}

void Walker::callExec(const Call& call, const std::vector<Value>& values) {
    Transform transform;
    if (const auto* handle = std::get_if<PlanHandle>(&values.front())) {
        transform.plan = handle->plan;
    }
    for (const auto& [sweep, value] :
         {std::pair(&transform.input, values[1]), {&transform.output, values[2]}}) {
        *sweep = sweepOf(addressOf(value));
        memory(sweep->memory).isOnDevice = true;
    }
    for (std::size_t i = 0; i < NamesOf<TransformType>::names.size(); ++i) {
        if (call.name.ends_with(NamesOf<TransformType>::names.at(i))) {
            transform.type = static_cast<TransformType>(i);
        }
    }
    transform.direction =
        values.size() > 3 && constantOf(values[3]) == 1 ? Direction::Inverse : Direction::Forward;
    m_budget.spend(1000);
    record(transform, siteOf(call));
}

} // namespace faltung::layout::source
