#pragma once

#include "core/layout/model/flow.h"

namespace faltung::layout {

/// How a Read step turns the array in memory into the result that the program works with.
struct Readout {
    /// The shape of one signal's result.
    Shape shape;
    /// Result i comes from i + first, wrapped round `period`.
    Shape first;
    Shape period;
    /// How columns beyond the stored ones are found.
    Mirror mirror = Mirror::None;

    bool mirrorsAllAxes() const { return mirror == Mirror::Hermitian || mirror == Mirror::AllAxes; }
    bool conjugates() const { return mirror == Mirror::Hermitian || mirror == Mirror::LastAxisConjugate; }
};

/// The step's input is known.
Readout readoutOf(const Setup& setup, const Read& read, const StepFlow& flow);

} // namespace faltung::layout
