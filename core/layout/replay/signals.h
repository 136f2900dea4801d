#pragma once

#include "core/layout/model/flow.h"

namespace faltung::layout {

/// One operand before it is padded and shifted, in memory order.
struct OperandValues {
    Shape shape;
    /// The user's own values, if they fit the shape.
    std::vector<double> values;
    Pattern pattern = Pattern::Irregular;
};

/// What a Write step starts from. `size` is the real size that it fills.
OperandValues operandOf(const Setup& setup, const Write& write, const Shape& size);

/// The real signals that a Write step means, padded and shifted, as float64 of `count` × `size`. Signal b
/// is the first times b + 1, so that none can stand in for another. Every copy of a kernel is the same.
Array signalsOf(const Setup& setup, const Write& write, const Shape& size, Index count);

/// The pattern as a C expression of `i`, the flat index into `shape`.
std::string patternExpression(Pattern pattern, const Shape& shape);

} // namespace faltung::layout
