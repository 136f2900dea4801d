#include "core/layout/diagnose/measures/compare.h"
#include "core/layout/diagnose/symptoms.h"
#include "core/layout/diagnose/wrong_plans.h"

namespace faltung::layout {

using namespace diagnosis;

namespace {

/// The spectrum of each frame, whole if it then has `count` values and else as R2C stores it.
Array spectrumOf(const Field& signal, Index count, Engine& engine) {
    const Field half = engine.halfSpectrum(signal);
    if (count != signal.values.size() || signal.extent.channels > 1) {
        return half.values;
    }
    Array whole = Array::uninitialized(signal.extent.shape(), Precision::Float64, Domain::Complex);
    auto to = whole.mutableValues<double>().begin();
    for (Index frame = 0; frame < signal.extent.frames; ++frame) {
        const Index bins = half.extent.size.volume();
        const Samples stored(half.values.part(frame * bins, half.extent.spaceShape()));
        const Array rebuilt = wholeSpectrum(stored, signal.extent.size[2]);
        to = std::ranges::copy(rebuilt.values<double>(), to).out;
    }
    return whole;
}

} // namespace

Diagnosis diagnoseSpectrum(const Array& got, const Field& signal, Engine& engine, double tolerance) {
    const Field exact = signal.converted(Precision::Float64);
    const Index count = got.isComplex() ? got.size() : got.size() / 2;
    const Array values = got.isComplex() ? got : reinterpreted(got, got.precision(), Domain::Complex);
    const auto tryPlans = [&](Inquiry& inquiry) {
        if (signal.extent.channels > 1 || signal.extent.frames > 1) {
            return;
        }
        for (const WrongPlan& plan : wrongPlans(signal.extent.shape())) {
            const Samples spectrum(spectrumOf(plan.asTaken(exact.values), count, engine));
            if (const auto fit = inquiry.fit(Inquiry::valuesOf(spectrum));
                fit && inquiry.isConvincing(*fit)) {
                inquiry.accept(*fit, {plan.finding});
            }
        }
    };
    return compare(values, spectrumOf(exact, count, engine), engine, {tolerance}, tryPlans);
}

} // namespace faltung::layout
