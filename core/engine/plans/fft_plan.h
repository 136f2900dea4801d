#pragma once

#include "core/array/array.h"

#include <optional>

namespace faltung {

enum class TransformType { R2C, C2R, C2C, D2Z, Z2D, Z2Z };
enum class Direction { Forward, Inverse };
enum class Side { Input, Output };

template <>
struct NamesOf<TransformType> {
    static constexpr std::array names{"R2C", "C2R", "C2C", "D2Z", "Z2D", "Z2Z"};
};
template <>
struct NamesOf<Direction> {
    static constexpr std::array names{"forward", "inverse"};
};

constexpr TransformType atPrecision(TransformType type, Precision precision) {
    constexpr int typesPerPrecision = 3;
    return static_cast<TransformType>(static_cast<int>(type) % typesPerPrecision +
                                      (precision == Precision::Float64 ? typesPerPrecision : 0));
}

struct ElementType {
    Precision precision = Precision::Float32;
    Domain domain = Domain::Real;

    constexpr bool isComplex() const { return domain == Domain::Complex; }
    constexpr Index bytes() const { return bytesOf(precision) * (isComplex() ? 2 : 1); }
    bool operator==(const ElementType&) const = default;
};

/// One side's arguments to cufftPlanMany, counted in that side's own elements.
struct Embedding {
    /// None stands for NULL, under which cuFFT ignores the stride and the distance.
    std::optional<Shape> embed;
    Index stride = 1;
    Index dist = 0;

    bool operator==(const Embedding&) const = default;
};

/// The arguments of cufftPlanMany, to which every other planner reduces.
struct FftPlan {
    TransformType type = TransformType::R2C;
    /// The real size, slowest axis first.
    Shape n;
    Index batch = 1;
    Embedding input;
    Embedding output;

    int rank() const { return static_cast<int>(n.size()); }
    bool isFromReal() const { return type == TransformType::R2C || type == TransformType::D2Z; }
    bool isToReal() const { return type == TransformType::C2R || type == TransformType::Z2D; }
    /// Whether one side is real, and the other holds half a spectrum.
    bool isReal() const { return isFromReal() || isToReal(); }
    Precision precision() const {
        return type < TransformType::D2Z ? Precision::Float32 : Precision::Float64;
    }

    const Embedding& on(Side side) const { return side == Side::Input ? input : output; }
    Embedding& on(Side side) { return side == Side::Input ? input : output; }

    ElementType elementOn(Side side) const {
        const bool isRealSide = side == Side::Input ? isFromReal() : isToReal();
        return {precision(), isRealSide ? Domain::Real : Domain::Complex};
    }

    /// The shape of one transform's values: only the last axis of a real transform's spectrum is halved.
    Shape shapeOn(Side side) const {
        Shape shape = n;
        if (isReal() && elementOn(side).isComplex()) {
            shape.back() = shape.back() / 2 + 1;
        }
        return shape;
    }

    /// cuFFT wants both embeds or neither, and beside an embed a distance, even for a batch of 1.
    bool isRefused() const {
        return input.embed.has_value() != output.embed.has_value() ||
               (input.embed && (input.dist == 0 || output.dist == 0));
    }

    bool operator==(const FftPlan&) const = default;
};

/// Where an array's elements lie: index i is `sum of i[axis] * steps[axis]` elements from the pointer.
/// Axis 0 counts the batch.
struct Lattice {
    Shape counts;
    Shape steps;

    bool operator==(const Lattice&) const = default;
};

/// The elements that cuFFT addresses on one side of a plan. The plan's sizes must not overflow.
inline Lattice latticeOf(const FftPlan& plan, Side side, bool isInPlace) {
    const Embedding& given = plan.on(side);
    const Shape shape = plan.shapeOn(side);
    Shape storage = given.embed.value_or(shape);
    if (!given.embed && isInPlace && !plan.elementOn(side).isComplex()) {
        storage.back() = 2 * (shape.back() / 2 + 1);
    }

    Lattice lattice{shape, Shape(shape.size(), given.embed ? given.stride : 1)};
    for (int axis = plan.rank() - 1; axis > 0; --axis) {
        lattice.steps[axis - 1] = lattice.steps[axis] * storage[axis];
    }
    const Index dist = given.embed ? given.dist : lattice.steps.front() * storage.front();
    lattice.counts.insert(lattice.counts.begin(), plan.batch);
    lattice.steps.insert(lattice.steps.begin(), dist);
    return lattice;
}

} // namespace faltung
