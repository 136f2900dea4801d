#include "core/generators/shading.h"

namespace faltung {

namespace {

using std::numbers::pi;

/// The sample that lies `fraction` of the way along an axis.
double sampleAt(const GeneratorSpec& spec, int axis, double fraction) {
    const auto length = static_cast<double>(Extent::of(spec.shape).size[axis]);
    return std::clamp(std::floor(fraction * length), 0.0, length - 1);
}

Field impulse(const GeneratorSpec& spec, int /*rank*/) {
    const Point spot{sampleAt(spec, 0, 0.5), sampleAt(spec, 1, 0.5), sampleAt(spec, 2, spec["position"])};
    return signalOf(spec,
                    [&](const Point& at) { return at.z == spot.z && at.y == spot.y && at.x == spot.x; });
}

Field step(const GeneratorSpec& spec, int /*rank*/) {
    const double edge = sampleAt(spec, 2, spec["position"]);
    return signalOf(spec, [&](const Point& at) { return at.x >= edge; });
}

/// Cycles count across the whole width, so that a whole number falls on one bin.
Field sines(const GeneratorSpec& spec, int rank) {
    const double turn = 2 * pi / static_cast<double>(spec.shape.back());
    const double first = spec["cycles"] * turn;
    const double second = spec["cycles2"] * turn;
    const double level = spec["level2"];
    const double angle = spec["angle2"];
    return signalOf(spec, [&](const Point& at) {
        return std::sin(first * at.x) + level * std::sin(second * at.along(angle, rank));
    });
}

Field chirp(const GeneratorSpec& spec, int /*rank*/) {
    const double from = spec["from"];
    const double rate = (spec["to"] - from) / static_cast<double>(spec.shape.back());
    return signalOf(spec,
                    [&](const Point& at) { return std::cos(2 * pi * (from + rate * at.x / 2) * at.x); });
}

/// Normally distributed, with unit variance.
Field noise(const GeneratorSpec& spec, int /*rank*/) {
    const auto seed = static_cast<Index>(spec["seed"]);
    const Index3 size = Extent::of(spec.shape).size;
    return signalOf(spec, [&](const Point& at) {
        const Index i = size.offsetOf({{Index(at.z), Index(at.y), Index(at.x)}});
        return std::sqrt(-2 * std::log(1 - hashToUnit(2 * i, seed))) *
               std::cos(2 * pi * hashToUnit(2 * i + 1, seed));
    });
}

Field checkerboard(const GeneratorSpec& spec, int /*rank*/) {
    const double side = spec["square"];
    return signalOf(spec, [&](const Point& at) {
        return (Index(at.z / side) + Index(at.y / side) + Index(at.x / side)) % 2;
    });
}

/// Rings whose frequency grows from 0 in the middle to `to` at the ends of the longest axis.
Field zonePlate(const GeneratorSpec& spec, int /*rank*/) {
    const Point middle{sampleAt(spec, 0, 0.5), sampleAt(spec, 1, 0.5), sampleAt(spec, 2, 0.5)};
    const double rate = 2 * pi * spec["to"] / static_cast<double>(std::ranges::max(spec.shape));
    return shadeField<float>(Extent::of(spec.shape), middle, [&](const Point& at, float* out) {
        *out = static_cast<float>(0.5 + 0.5 * std::cos(rate * (at.x * at.x + at.y * at.y + at.z * at.z)));
    });
}

} // namespace

std::vector<Generator> patternSignals() {
    using enum Parameter::Kind;
    return {
        {"impulse", "Impulse", Role::Signal, {{"position", "Position", 0.5, 0, 1}}, impulse},
        {"step", "Step", Role::Signal, {{"position", "Position", 0.5, 0, 1}}, step},
        {"sines",
         "Sines",
         Role::Signal,
         {{"cycles", "Cycles", 4, 0, 128},
          {"cycles2", "Cycles 2", 25, 0, 128},
          {"level2", "Level 2", 0.5, 0, 1},
          {"angle2", "Angle 2", 60, -90, 90}},
         sines},
        {"chirp", "Chirp", Role::Signal, {{"from", "From", 0, 0, 0.5}, {"to", "To", 0.15, 0, 0.5}}, chirp},
        {"noise", "Noise", Role::Signal, {{"seed", "Seed", 1, 0, 100, Whole}}, noise},
        {"checkerboard",
         "Checkerboard",
         Role::Signal,
         {{"square", "Square", 16, 1, 128, Whole}},
         checkerboard},
        {"zoneplate", "Zone plate", Role::Signal, {{"to", "Edge frequency", 0.4, 0.01, 1}}, zonePlate},
    };
}

} // namespace faltung
