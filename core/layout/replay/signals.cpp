#include "core/layout/replay/signals.h"

#include "core/array/field.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace faltung::layout {
namespace {

double patternValue(Pattern pattern, Index i, const Extent& extent) {
    const Index3 position = extent.size.positionOf(i);
    const auto wave = [&](int axis, int periods) {
        return std::cos(2 * std::numbers::pi * periods * static_cast<double>(position[axis]) /
                        static_cast<double>(extent.size[axis]));
    };
    switch (pattern) {
    case Pattern::Irregular:
        return static_cast<double>(1 + (i % 1009) * (i % 1013) * 7 % 19 + i % 3);
    case Pattern::Ramp:
        return static_cast<double>(i + 1);
    case Pattern::Squares:
        return static_cast<double>(i * i);
    case Pattern::Ones:
        break;
    case Pattern::CosX:
        return wave(2, 1);
    case Pattern::CosY:
        return wave(1, 1);
    case Pattern::Cos2Y:
        return wave(1, 2);
    }
    return 1;
}

} // namespace

std::string patternExpression(Pattern pattern, const Shape& shape) {
    constexpr std::array expressions{"1 + (i % 1009) * (i % 1013) * 7 % 19 + i % 3",
                                     "i + 1",
                                     "i * i",
                                     "1",
                                     "std::cos(2 * {pi} * (i % {columns}) / {columns})",
                                     "std::cos(2 * {pi} * (i / {columns} % {rows}) / {rows})",
                                     "std::cos(4 * {pi} * (i / {columns} % {rows}) / {rows})"};
    const Index3 size = Extent::of(shape).size;
    return fmt::format(fmt::runtime(expressions.at(static_cast<std::size_t>(pattern))),
                       fmt::arg("pi", "std::acos(-1.0)"), fmt::arg("rows", size[1]),
                       fmt::arg("columns", size[2]));
}

OperandValues operandOf(const Setup& setup, const Write& write, const Shape& size) {
    OperandValues operand{operandShape(setup, write.operand)};
    if (operand.shape.size() != size.size() || !std::ranges::equal(operand.shape, size, std::less_equal{})) {
        operand.shape = size;
    }
    if (write.operand == Operand::Signal) {
        operand.values = setup.data.values;
        operand.pattern = setup.data.pattern;
    } else {
        operand.values = setup.convolution ? setup.convolution->kernelValues : std::vector<double>{};
        operand.pattern = Pattern::Ramp;
    }
    if (std::ssize(operand.values) != volumeOf(operand.shape)) {
        operand.values.clear();
    }
    return operand;
}

Array signalsOf(const Setup& setup, const Write& write, const Shape& size, Index count) {
    const OperandValues operand = operandOf(setup, write, size);
    const Extent extent = Extent::of(operand.shape);
    const Index3 padded = Extent::of(size).size;
    Index3 shift;
    std::copy_backward(write.shift.begin(), write.shift.end(), std::end(shift.at));

    Shape shape = size;
    shape.insert(shape.begin(), count);
    Array signals = Array::zeros(shape, Precision::Float64);
    const std::span<double> values = signals.mutableValues<double>();
    for (Index i = 0; i < extent.size.volume(); ++i) {
        Index3 position = extent.size.positionOf(i);
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = modulo(position[axis] + shift[axis], padded[axis]);
        }
        const double value =
            operand.values.empty() ? patternValue(operand.pattern, i, extent) : operand.values[i];
        for (Index b = 0; b < count; ++b) {
            values[b * padded.volume() + padded.offsetOf(position)] =
                value * static_cast<double>(write.operand == Operand::Signal ? b + 1 : 1);
        }
    }
    return signals;
}

} // namespace faltung::layout
