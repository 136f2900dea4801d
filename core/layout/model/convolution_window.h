#pragma once

#include "core/layout/setup.h"

namespace faltung::layout {

/// The part of the full convolution that a set-up means, in memory order.
struct ConvolutionWindow {
    /// Where output 0 lies in the full convolution with the kernel, which is reversed for a correlation.
    Shape start;
    Shape size;
    /// The shortest transform that gives it. A circular convolution needs exactly this one.
    Shape leastFftSize;
};

/// The set-up has a convolution.
ConvolutionWindow convolutionWindow(const Setup& setup);

} // namespace faltung::layout
