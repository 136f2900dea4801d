#include "core/layout/fields.h"
#include "core/layout/model/flow.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace faltung::layout {
namespace {

constexpr std::size_t mostParts = 10000;

/// Checks each field of one part against its label.
class RangeCheck {
public:
    RangeCheck(const Setup& setup, std::string part) : m_setup(setup), m_part(std::move(part)) {}

    [[noreturn]] void fail(std::string_view problem) const {
        throw InputError(fmt::format("{}: {}", m_part, problem));
    }

    void require(bool isMet, std::string_view problem) const {
        if (!isMet) {
            fail(problem);
        }
    }

    template <class Value>
    void operator()(const Label& label, const Value& value) const {
        if constexpr (std::is_same_v<Value, Index>) {
            if (value < label.least || value > largestSize) {
                fail(fmt::format("{} must be {}, not {}", label.key,
                                 value > 0 ? "at most 2^58" : fmt::format("at least {}", label.least),
                                 value));
            }
        } else if constexpr (std::is_same_v<Value, double>) {
            if (!std::isfinite(value) || (value == 0 && std::string_view(label.key) == "divisor")) {
                fail(fmt::format("{} cannot be {}", label.key, value));
            }
        } else if constexpr (std::is_same_v<Value, Pointer>) {
            if (bufferIndex(m_setup, value.buffer) < 0) {
                fail(fmt::format("{} names the buffer '{}', and there is none", label.key, value.buffer));
            }
            (*this)({fmt::format("the offset of {}", label.key).c_str(), "", 0}, value.offsetBytes);
        }
    }

    template <class Value>
    void operator()(const Label& label, const std::optional<Value>& value) const {
        if (value) {
            (*this)(label, *value);
        }
    }

    template <class Value>
    void operator()(const Label& label, const std::vector<Value>& values) const {
        if (std::is_same_v<Value, Index> && values.size() > 3) {
            fail(fmt::format("{} has {} axes, and cuFFT takes 1 to 3", label.key, values.size()));
        }
        for (const Value& value : values) {
            (*this)(label, value);
        }
    }

    void requireVolume(std::string_view what, const Shape& shape, double times = 1) const {
        double bytes = 16 * times;
        for (const Index size : shape) {
            bytes *= static_cast<double>(size);
        }
        if (bytes > static_cast<double>(largestSize)) {
            fail(fmt::format("{} is too large: no machine holds 2^54 elements", what));
        }
    }

private:
    const Setup& m_setup;
    std::string m_part;
};

template <class Part>
RangeCheck checkRanges(const Setup& setup, Part part, std::string name) {
    const RangeCheck check(setup, std::move(name));
    visitFields(part, check);
    return check;
}

void validateEmbedding(const RangeCheck& check, const FftPlan& fft, Side side) {
    const Embedding& given = fft.on(side);
    if (!given.embed) {
        return;
    }
    const auto [embed, stride, dist] = argumentNames(side);
    check.require(given.embed->size() == fft.n.size(),
                  fmt::format("{} must have as many entries as n, which has {}", embed, fft.n.size()));
    check({stride, ""}, given.stride);
    Shape storage = fft.shapeOn(side);
    for (std::size_t axis = 1; axis < storage.size(); ++axis) {
        check({embed, ""}, (*given.embed)[axis]);
        storage[axis] = std::max(storage[axis], (*given.embed)[axis]);
    }
    check.requireVolume(fmt::format("{} times {}", embed, stride), storage,
                        static_cast<double>(given.stride));
    check.requireVolume(fmt::format("batch times {}", dist), {fft.batch, given.dist});
}

void validatePlan(const Setup& setup, const Plan& plan) {
    const RangeCheck check = checkRanges(setup, plan, fmt::format("plan '{}'", plan.name));
    const FftPlan& fft = plan.fft;
    check.require(!fft.n.empty(), "n needs 1 to 3 sizes");
    check.requireVolume("n times batch", fft.n, static_cast<double>(fft.batch));
    validateEmbedding(check, fft, Side::Input);
    validateEmbedding(check, fft, Side::Output);
    if (!canMake(plan.planner, fft)) {
        check.fail(fmt::format("{} cannot make a plan with this n, batch and embeds; use cufftPlanMany",
                               nameOf(plan.planner)));
    }
}

void validateValues(const RangeCheck& check, const char* key, const std::vector<double>& values,
                    const Shape& shape) {
    if (!values.empty() && (shape.empty() || std::ssize(values) != volumeOf(shape))) {
        check.fail(fmt::format("{} holds {} numbers, which does not fit the shape", key, values.size()));
    }
}

void validateData(const Setup& setup) {
    const Data& data = setup.data;
    const RangeCheck check = checkRanges(setup, data, "data");
    check.requireVolume("shape times count", data.shape, static_cast<double>(data.count.value_or(1)));
    validateValues(check, "values", data.values, data.shape);
    if (!setup.convolution) {
        return;
    }
    const Convolution& meant = *setup.convolution;
    const RangeCheck kernel = checkRanges(setup, meant, "convolution");
    kernel.require(!data.shape.empty() && meant.kernelShape.size() == data.shape.size(),
                   "kernelShape and the data's shape must both be given, with the same number of axes");
    kernel.requireVolume("kernelShape", meant.kernelShape);
    validateValues(kernel, "kernelValues", meant.kernelValues, meant.kernelShape);
    kernel.require(meant.mode != ConvolutionMode::Circular ||
                       std::ranges::equal(meant.kernelShape, data.shape, std::less_equal{}),
                   "in a circular convolution, kernelShape cannot exceed the data's shape");
}

void validateStep(const Setup& setup, std::size_t index) {
    const Action& action = setup.steps[index].action;
    const RangeCheck check =
        checkRanges(setup, action, fmt::format("step {} ({})", index + 1, actionNames[action.index()]));
    if (const auto* exec = std::get_if<Exec>(&action); exec && planIndex(setup, exec->plan) < 0) {
        check.fail(fmt::format("there is no plan '{}'", exec->plan));
    }
    if (const auto* write = std::get_if<Write>(&action)) {
        const Shape shape = operandShape(setup, write->operand);
        check.requireVolume("paddedTo", write->paddedTo);
        check.require(write->paddedTo.empty() ||
                          std::ranges::equal(shape, write->paddedTo, std::less_equal{}),
                      "paddedTo must hold the shape of what is written, on each axis");
        check.require(write->shift.empty() || write->shift.size() == shape.size(),
                      "shift needs one entry for each axis of what is written");
    }
    if (const auto* read = std::get_if<Read>(&action)) {
        check.require(read->first.empty() || read->first.size() == setup.data.shape.size(),
                      "first needs one entry for each axis of the data's shape");
    }
}

template <class Named>
void validateNames(const std::vector<Named>& parts, const char* what) {
    std::set<std::string_view> names;
    for (const Named& part : parts) {
        if (part.name.empty() || !names.insert(part.name).second) {
            throw InputError(fmt::format("{}: each needs a name of its own, not '{}'", what, part.name));
        }
    }
}

} // namespace

void validate(const Setup& setup) {
    if (std::max({setup.buffers.size(), setup.plans.size(), setup.steps.size()}) > mostParts) {
        throw InputError(
            fmt::format("buffers, plans and steps: a set-up holds at most {} of each", mostParts));
    }
    validateNames(setup.buffers, "buffers");
    validateNames(setup.plans, "plans");
    for (const Plan& plan : setup.plans) {
        validatePlan(setup, plan);
    }
    for (const Buffer& buffer : setup.buffers) {
        checkRanges(setup, buffer, fmt::format("buffer '{}'", buffer.name));
    }
    validateData(setup);
    for (std::size_t index = 0; index < setup.steps.size(); ++index) {
        validateStep(setup, index);
    }
    // A step's spacing can be measured only against the plan that it feeds.
    follow(setup);
}

} // namespace faltung::layout
