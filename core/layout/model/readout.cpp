#include "core/layout/model/readout.h"

#include "core/layout/model/convolution_window.h"

namespace faltung::layout {

Readout readoutOf(const Setup& setup, const Read& read, const StepFlow& flow) {
    const Content& content = *flow.input;
    Readout readout{.shape = signalShape(flow.accesses[0].lattice)};
    if (content.isHalfSpectrum && read.mirror != Mirror::None) {
        readout.shape = content.meantSize;
        readout.mirror = read.mirror;
    }
    readout.period = readout.shape;
    readout.first.resize(readout.shape.size());
    if (setup.convolution && content.product >= 0 && content.isRoundTrip() &&
        readout.shape.size() == setup.data.shape.size()) {
        readout.shape = convolutionWindow(setup).size;
        readout.first = read.first.empty() ? readout.first : read.first;
    }
    return readout;
}

} // namespace faltung::layout
