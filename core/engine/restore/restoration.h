#pragma once

#include "core/engine/engine.h"
#include "core/engine/restore/deconvolver.h"

namespace faltung {

/// The options of the convolution that a deconvolution undoes: `same`, with the origin, the flip and the NaN
/// rule of `options`.
Options blurOptions(const Options& options);

/// The kernel as `settings` has it used. Throws InputError for one that the method cannot undo.
Field kernelToUndo(const Field& kernel, const Deconvolution& settings);

/// The deconvolution of one frame, in steps that can be watched. For use by one thread at a time.
class Restoration {
public:
    /// For signals of `extent`, at the kernel's precision. Throws InputError.
    Restoration(Engine& engine, const Extent& extent, const Field& kernel, const Options& options,
                const Deconvolution& settings);

    /// Starts afresh, with one frame.
    void setSignal(const Field& frame);

    /// Takes one step towards the balance or the iterations of `settings`, whose other choices are those
    /// that it was made with. Returns false where it had already arrived. Throws InputError.
    bool advance(const Deconvolution& settings);
    bool hasReached(const Deconvolution& settings) const;
    int iterations() const { return m_iterations; }

    /// Has the signal's gaps, unless the NaN rule fills them.
    Field restored();
    /// The signal less the blurred estimate, with the signal's gaps.
    Field residual();

private:
    Field gathered(Field (Deconvolver::*read)(), bool keepsGaps);

    NanRule m_nanRule;
    std::vector<std::unique_ptr<Deconvolver>> m_channels;
    Field m_signal;
    int m_iterations = 0;
    std::optional<double> m_balance;
};

/// Deconvolves each frame, at the signal's precision.
Field deconvolve(Engine& engine, const Field& signal, const Field& kernel, const Options& options,
                 const Deconvolution& settings, const Progress& progress = ignoreProgress);

/// Of the values that are not gaps, in all channels.
struct Totals {
    double flux = 0;
    double rootMeanSquare = 0;
};

/// Over a box of one frame.
Totals totalsOf(const Field& field, const Region& box);

} // namespace faltung
