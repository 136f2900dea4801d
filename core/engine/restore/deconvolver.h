#pragma once

#include "core/engine/geometry.h"
#include "core/engine/restore/deconvolution.h"

namespace faltung {

/// The blur that one channel of one frame has been through.
struct Blur {
    /// Of a `same` convolution. Its border and FFT size play no part.
    Geometry geometry;
    /// Finite, and for Richardson-Lucy nowhere negative. It sets the precision.
    Field kernel;
    Surround surround = Surround::Open;
};

/// Undoes one blur by one method, with all its arrays kept where the engine works. For use by one thread at
/// a time. Most callers want Restoration.
class Deconvolver {
public:
    virtual ~Deconvolver() = default;

    /// Starts afresh. The signal has the blur's extent and precision. Its gaps take no part in the fit.
    virtual void setSignal(const Field& signal) = 0;

    /// Sets Wiener's balance, or runs one more Richardson-Lucy iteration, which ignores it.
    virtual void step(double balance) = 0;

    /// The estimate after the last step, also under the signal's gaps.
    virtual Field estimate() = 0;

    /// The signal less the blurred estimate.
    virtual Field residual() = 0;
};

} // namespace faltung
