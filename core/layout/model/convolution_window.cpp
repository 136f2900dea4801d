#include "core/layout/model/convolution_window.h"

#include "core/layout/model/flow.h"

namespace faltung::layout {

ConvolutionWindow convolutionWindow(const Setup& setup) {
    const Convolution& meant = *setup.convolution;
    const Shape signal = operandShape(setup, Operand::Signal);
    const Shape kernel = operandShape(setup, Operand::Kernel);
    ConvolutionWindow window;
    for (std::size_t axis = 0; axis < signal.size(); ++axis) {
        const Index n = signal[axis];
        const Index k = kernel[axis];
        const Index full = n + k - 1;
        Index start = 0;
        Index size = n;
        switch (meant.mode) {
        case ConvolutionMode::Circular:
            start = meant.correlate ? k - 1 : 0;
            break;
        case ConvolutionMode::Full:
            size = full;
            break;
        case ConvolutionMode::Same:
            start = (k - 1) / 2;
            break;
        case ConvolutionMode::Valid:
            start = std::min(n, k) - 1;
            size = full - 2 * start;
            break;
        }
        window.start.push_back(start);
        window.size.push_back(size);
        window.leastFftSize.push_back(
            meant.mode == ConvolutionMode::Circular ? n : std::max({full - start, start + size, n, k}));
    }
    return window;
}

} // namespace faltung::layout
