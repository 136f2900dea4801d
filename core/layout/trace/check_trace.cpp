#include "core/layout/trace/check_trace.h"

#include "core/engine/plans/dense_execution.h"
#include "core/layout/check.h"
#include "core/layout/model/words.h"
#include "core/layout/trace/format.h"
#include "core/layout/trace/interpretations.h"

#include <complex>
#include <fmt/format.h>
#include <fstream>
#include <set>

namespace faltung::layout {

namespace trace {

namespace {

std::string statusName(Index status) {
    constexpr std::array names{"SUCCESS",       "INVALID_PLAN",   "ALLOC_FAILED", "INVALID_TYPE",
                               "INVALID_VALUE", "INTERNAL_ERROR", "EXEC_FAILED",  "SETUP_FAILED",
                               "INVALID_SIZE",  "UNALIGNED_DATA"};
    return status >= 0 && status < std::ssize(names) ? fmt::format("CUFFT_{}", names.at(status))
                                                     : fmt::format("error {}", status);
}

// Only the first column, and the last at even sizes, stores both a bin and its mirror image.
void checkSymmetry(const FftPlan& fft, const Call& call, std::size_t number, const Array& input,
                   Verdict& verdict) {
    const Lattice lattice = latticeOf(fft, Side::Input, call.isInPlace());
    if (spanOf(lattice) > input.size() || volumeOf(lattice.counts) > input.size()) {
        return;
    }
    const auto binAt = [&](const Shape& index) {
        const Index offset = 2 * offsetOf(lattice, index);
        return std::complex(input.at(offset), input.at(offset + 1));
    };
    double peak = 0;
    forEachElement(lattice, [&](Index, Index offset) {
        peak = std::fmax(peak, std::abs(input.at(2 * offset)) + std::abs(input.at(2 * offset + 1)));
    });
    // Far above the rounding of the transform that made the spectrum.
    const double allowed = 1e-4 * peak;
    for (Index row = 0; row < volumeOf(lattice.counts) / lattice.counts.back(); ++row) {
        Shape index(lattice.counts.size());
        Shape partner = index;
        for (Index axis = fft.rank() - 1, rest = row; axis >= 0; rest /= lattice.counts[axis--]) {
            index[axis] = rest % lattice.counts[axis];
            partner[axis] = axis == 0 ? index[axis] : modulo(-index[axis], lattice.counts[axis]);
        }
        for (const Index column : {Index{0}, fft.n.back() % 2 == 0 ? fft.n.back() / 2 : 0}) {
            index.back() = partner.back() = column;
            if (const auto bin = binAt(index); std::abs(bin - std::conj(binAt(partner))) > allowed) {
                verdict.findings.push_back(
                    {.kind = "non-hermitian",
                     // NumPy's rule, which array libraries follow, is to ignore the offending part.
                     .severity = call.isPooled ? Severity::Note : Severity::Error,
                     .message = fmt::format(
                         "In the input of call {}, bin {} is {:.6g}{:+.6g}i, but it must be {}. The "
                         "result of {} is then undefined.",
                         number + 1, indexText(lattice, index), bin.real(), bin.imag(),
                         index == partner ? "real" : "the conjugate of bin " + indexText(lattice, partner),
                         nameOf(fft.type)),
                     .fix = "Keep the first column, and at an even size the last, Hermitian when you change "
                            "the spectrum."});
                return;
            }
        }
    }
}

/// A hint, and never an error: smoothness is no proof.
void checkSmoothness(const Trace& trace, std::size_t number, const Array& input, Verdict& verdict) {
    const auto all = interpretationsOf(trace, trace.calls[number], input);
    if (all.size() < 2 || !all[0].roughness || !all[1].roughness ||
        *all[1].roughness >= *all[0].roughness / 3) {
        return;
    }
    const bool isSameShape = all[0].intent.shape == all[1].intent.shape;
    const bool isPadded = trace.calls[number].isInPlace() && trace.fftOf(trace.calls[number])->isFromReal();
    verdict.findings.push_back(
        {.kind = !isSameShape ? "swapped-dimensions" : (isPadded ? "missing-padding" : "row-pitch"),
         .severity = Severity::Note,
         .message =
             fmt::format("The input of call {} looks much smoother as {}, than as the plan reads it: {}.",
                         number + 1, all[1].description, all[0].description),
         .fix = "Say which you meant: pick its picture in the lab's Trace tab, or give --data-shape and "
                "--data-pitch."});
}

void checkAnswer(const Trace& trace, std::size_t number, Verdict& verdict) {
    const Call& call = trace.calls[number];
    const FftPlan* fft = trace.fftOf(call);
    if (fft != nullptr && call.function.starts_with("cufftExec") &&
        !call.function.ends_with(nameOf(fft->type))) {
        verdict.findings.push_back({.kind = "invalid-plan",
                                    .message = fmt::format("Call {} is {}, but its plan is made for {}.",
                                                           number + 1, call.function, nameOf(fft->type)),
                                    .fix = "Give the call a plan of its own type."});
    } else if (call.status.value_or(0) != 0 && !verdict.hasErrors()) {
        verdict.findings.push_back(
            {.kind = "invalid-plan",
             .message = fmt::format("cuFFT refused call {} with {}.", number + 1, statusName(*call.status)),
             .fix = "Check the result of every cuFFT call, and that the plan was made."});
    } else if (!call.status) {
        verdict.unchecked.push_back(fmt::format("the outcome of call {}, which never returned", number + 1));
    }
}

void checkValues(const Trace& trace, std::size_t number, bool asksForShape, Verdict& verdict) {
    const Call& call = trace.calls[number];
    const FftPlan& fft = *trace.fftOf(call);
    const Index needed =
        spanOf(latticeOf(fft, Side::Input, call.isInPlace())) * fft.elementOn(Side::Input).bytes();
    if (call.input.capture.bytes < needed) {
        verdict.unchecked.push_back(fmt::format("the input of call {}: {} of its {} bytes were captured",
                                                number + 1, call.input.capture.bytes, needed));
    }
    if (fft.isToReal() && !verdict.hasErrors()) {
        checkSymmetry(fft, call, number, loadCapture(trace, call, Side::Input), verdict);
    } else if (asksForShape && !call.isPooled) {
        checkSmoothness(trace, number, loadCapture(trace, call, Side::Input), verdict);
    }
}

void checkPlansAndStrays(const Trace& trace, Verdict& verdict) {
    for (const PlanRecord& plan : trace.plans) {
        if (plan.status != 0) {
            const bool isHalfGiven =
                plan.fft && plan.fft->input.embed.has_value() != plan.fft->output.embed.has_value();
            constexpr Index outOfMemory = 2;
            verdict.findings.push_back(
                {.kind = "invalid-plan",
                 .severity = plan.status == outOfMemory ? Severity::Note : Severity::Error,
                 .message = fmt::format("{} returned {} for {}.", plan.function, statusName(plan.status),
                                        plan.description),
                 .fix = isHalfGiven ? "Give both embeds, or neither."
                                    : "Check its arguments, and the result of every cuFFT call."});
        }
    }
    for (std::size_t number = 0; number < trace.calls.size(); ++number) {
        if (const Call& call = trace.calls[number]; trace.fftOf(call) == nullptr) {
            checkAnswer(trace, number, verdict);
            verdict.unchecked.push_back(fmt::format(
                "call {}, whose plan {}", number + 1,
                call.plan < 0
                    ? "was not seen being made"
                    : (call.hasCallback ? "has a callback" : "has a type or size that is not modelled")));
        }
    }
}

} // namespace

void annotate(const Trace& trace, const Pipeline& pipeline, const Setup& setup, Verdict& verdict) {
    for (const std::size_t number : pipeline.calls) {
        const Call& call = trace.calls[number];
        // Once a plan has been edited, the recorded call says nothing about it.
        if (std::ranges::count(setup.plans, *trace.fftOf(call), &Plan::fft) > 0) {
            checkAnswer(trace, number, verdict);
            checkValues(trace, number,
                        setup.data.shape.empty() && number == pipeline.calls.front() && !verdict.hasErrors(),
                        verdict);
        }
    }
    // The captures answer what a set-up alone cannot; one that falls short is listed by itself.
    if (!verdict.hasErrors()) {
        std::erase_if(verdict.unchecked,
                      [](const std::string& what) { return what.find("Hermitian") != std::string::npos; });
    }
    verdict.unchecked.insert(verdict.unchecked.end(), trace.gaps.begin(), trace.gaps.end());
    std::ranges::stable_sort(verdict.findings, {}, &Finding::severity);
}

Verdict check(const Trace& trace, const Intent& intent) {
    Verdict all;
    const std::vector<Pipeline> pipelines = pipelinesOf(trace);
    bool isIntentUsed = intent.shape.empty();
    for (const Pipeline& pipeline : pipelines) {
        const bool isMeant =
            pipelines.size() == 1 || intent.shape.empty() ||
            elementCount(intent.shape) == volumeOf(trace.fftOf(trace.calls[pipeline.calls.front()])->n);
        isIntentUsed = isIntentUsed || isMeant;
        const Setup setup = setupOf(trace, pipeline, isMeant ? intent : Intent());
        Verdict verdict = layout::check(setup);
        annotate(trace, pipeline, setup, verdict);
        if (&pipeline == &pipelines.front()) {
            all.inBytesNeeded = verdict.inBytesNeeded;
            all.outBytesNeeded = verdict.outBytesNeeded;
        }
        std::ranges::move(verdict.findings, std::back_inserter(all.findings));
        std::ranges::move(verdict.unchecked, std::back_inserter(all.unchecked));
    }
    if (!isIntentUsed) {
        all.unchecked.push_back(
            fmt::format("the shape {}: no plan has as many values", formatShape(intent.shape)));
    }
    checkPlansAndStrays(trace, all);
    all.unchecked.insert(all.unchecked.end(), trace.gaps.begin(), trace.gaps.end());
    all.unchecked.emplace_back(
        "the program's own kernels and copies, and the values in a call that repeats an earlier one");
    std::set<std::string> seen;
    std::erase_if(all.unchecked, [&](const std::string& what) { return !seen.insert(what).second; });
    std::ranges::stable_sort(all.findings, {}, &Finding::severity);
    return all;
}

std::string describeCall(const Trace& trace, std::size_t number) {
    const Call& call = trace.calls[number];
    return fmt::format(
        "{}: {} {}, {}", number + 1, call.function, call.isInPlace() ? "in place" : "out of place",
        call.plan < 0 ? "plan not seen"
                      : fmt::format("plan{}: {}", call.plan + 1, trace.plans[call.plan].description));
}

} // namespace trace

bool isTraceFile(const std::filesystem::path& path) {
    std::string start(trace::signature.size(), '\0');
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) &&
           std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) &&
           start == trace::signature;
}

Verdict checkTraceFile(const std::filesystem::path& path, const trace::Intent& intent) {
    const trace::Trace recorded = trace::readTrace(path);
    if (recorded.calls.empty() && recorded.plans.empty()) {
        throw InputError(path.string() + ": the trace holds no call of cuFFT");
    }
    return trace::check(recorded, intent);
}

} // namespace faltung::layout
