#pragma once

#include "core/layout/diagnose/inquiry.h"

namespace faltung::layout::diagnosis {

// Each makes one family of mistakes on the expected array, and has the inquiry accept those that fit.
void tryConjugate(Inquiry& inquiry);
void tryWrongMirror(Inquiry& inquiry);
void tryTranspose(Inquiry& inquiry);
void tryFlip(Inquiry& inquiry);
void tryRowPitch(Inquiry& inquiry);
void tryPaddingSlots(Inquiry& inquiry);
void tryShortLoop(Inquiry& inquiry);
void tryOtherPrecision(Inquiry& inquiry);
void tryWrapAround(Inquiry& inquiry);
void tryPhaseRamp(Inquiry& inquiry);
void tryShift(Inquiry& inquiry);
void tryShiftedFlip(Inquiry& inquiry);

/// Of two mistakes that fit equally well, the earlier is reported first. Those that search come last.
inline constexpr std::array symptoms{tryConjugate,  tryWrongMirror,  tryTranspose, tryFlip,
                                     tryRowPitch,   tryPaddingSlots, tryShortLoop, tryOtherPrecision,
                                     tryWrapAround, tryPhaseRamp,    tryShift,     tryShiftedFlip};

/// The sum of the samples whose position is `position` modulo `period`.
Complex foldedAt(const Samples& samples, const Index3& position, const Index3& period);

Finding wrapFinding(const Shape& fftSize, const Shape& sizeNeeded);

/// All of a real signal's spectrum, from the half that R2C stores.
Array wholeSpectrum(const Samples& half, Index columns);

} // namespace faltung::layout::diagnosis
