#include "core/layout/checks/inspection.h"

namespace faltung::layout {
namespace {

/// The nearest embedding in which no two elements meet. Interleaved signals stay interleaved.
Embedding separated(const FftPlan& fft, Side side) {
    Embedding embedding = fft.on(side);
    const Shape shape = fft.shapeOn(side);
    Shape& embed = *embedding.embed;
    embed[0] = shape[0];
    std::ranges::transform(embed, shape, embed.begin(), std::ranges::max);
    const bool isInterleaved = fft.batch > 1 && embedding.dist > 0 && embedding.dist < embedding.stride;
    if (isInterleaved) {
        embedding.stride = std::max(embedding.stride, fft.batch * embedding.dist);
    } else {
        embedding.dist = std::max(embedding.dist, volumeOf(embed) * embedding.stride);
    }
    return embedding;
}

std::string causeOfOverlap(const FftPlan& fft, Side side, const Overlap& overlap) {
    const Embedding& given = fft.on(side);
    const auto [embed, stride, dist] = argumentNames(side);
    if (overlap.first[0] == overlap.second[0]) {
        return fmt::format("{} {} is too small for an array of {}", embed, braces(*given.embed),
                           formatShape(fft.shapeOn(side)));
    }
    return fmt::format("{} {} and {} {} do not keep {} signals of {} apart", stride, given.stride, dist,
                       given.dist, fft.batch, formatShape(fft.shapeOn(side)));
}

bool checkSide(Inspection& inspection, const Transform& transform, Side side) {
    const Access& access = transform.on(side);
    const Overlap overlap = findOverlap(access.lattice);
    if (overlap.answer == Overlap::Answer::Undecided) {
        inspection.cannotCheck(fmt::format("whether the signals of plan '{}' overlap", transform.plan.name));
    }
    if (!overlap) {
        return false;
    }
    // Sliding windows over one input are fine, as long as cuFFT only reads them.
    const bool isHarmless = side == Side::Input && overlap.first[0] != overlap.second[0] &&
                            !transform.exec.isInPlace() && !transform.fft.isToReal();
    FftPlan fixed = transform.fft;
    fixed.on(side) = separated(fixed, side);
    inspection.report({.kind = "overlap",
                       .severity = isHarmless ? Severity::Note : Severity::Error,
                       .message = fmt::format(
                           "{}puts {} and {} both lie at byte {} of '{}': {}. {}",
                           side == Side::Input ? "In" : "Out", indexText(access.lattice, overlap.first),
                           indexText(access.lattice, overlap.second), access.byteOf(overlap.first),
                           inspection.bufferName(access), causeOfOverlap(transform.fft, side, overlap),
                           isHarmless ? "That is right for sliding windows." : "cuFFT reports no error."),
                       .fix = fmt::format("{} {}.", isHarmless ? "If the signals are separate, use" : "Use",
                                          embeddingText(fixed.on(side), side)),
                       .apply = [name = transform.plan.name,
                                 fixed](Setup& setup) { setup.plans[planIndex(setup, name)].fft = fixed; },
                       .mark = markElement(access, overlap.first)});
    return !isHarmless;
}

/// The plan with its two sides made to agree. The spectrum keeps its place where it can.
FftPlan madeSafeInPlace(const FftPlan& fft) {
    const Side kept = fft.isFromReal() ? Side::Output : Side::Input;
    if (const auto plan = planFor(fft, kept, latticeOf(fft, kept, true), true)) {
        return *plan;
    }
    return {fft.type, fft.n, fft.batch, packedEmbedding(fft, Side::Input, true),
            packedEmbedding(fft, Side::Output, true)};
}

void reportUnsafeInPlace(Inspection& inspection, const Transform& transform,
                         std::optional<std::size_t> cramped) {
    const FftPlan& fft = transform.fft;
    const FftPlan fixed = madeSafeInPlace(fft);
    Finding finding{
        .kind = "overlap",
        .message = fmt::format("Plan '{}' runs in place, but its input ({}) and its output ({}) lie "
                               "differently, so results may overwrite samples that are still to be read.",
                               transform.plan.name, embeddingText(fft.input, Side::Input),
                               embeddingText(fft.output, Side::Output)),
        .fix = fmt::format("Use {}; {}.", embeddingText(fixed.input, Side::Input),
                           embeddingText(fixed.output, Side::Output)),
        .apply = [step = transform.step, fixed](Setup& setup) { replan(setup, step, fixed); },
        .mark = markAll(transform.written)};
    if (!racesInPlace(fft)) {
        finding.severity = Severity::Note;
        finding.message +=
            " cuFFT 12.0 has been seen to get that right for a batch of 1, but does not promise to.";
    } else if (cramped) {
        const Side realSide = fft.isFromReal() ? Side::Input : Side::Output;
        const Access& real = transform.on(realSide);
        const Index needed = latticeOf({fft.type, fft.n, fft.batch}, realSide, true).steps[*cramped];
        const char* part = *cramped == 0                               ? "signal"
                           : *cramped + 2 == real.lattice.steps.size() ? "row"
                                                                       : "plane";
        finding.kind = "missing-padding";
        finding.message = fmt::format(
            "In place, each {0}'s spectrum takes {1}, but plan '{2}' puts the real {0}s {3} "
            "apart, so one {0} overwrites the next.",
            part, countOf(needed, real.element), transform.plan.name, real.lattice.steps[*cramped]);
    }
    inspection.report(std::move(finding));
}

void checkSharedBuffer(Inspection& inspection, const Transform& transform) {
    const Access& read = transform.read;
    const Access& written = transform.written;
    if (read.buffer != written.buffer || read.endByte() <= written.offsetBytes ||
        written.endByte() <= read.offsetBytes) {
        return;
    }
    const Overlap::Answer answer = intersect({read.lattice, read.element.bytes(), read.offsetBytes},
                                             {written.lattice, written.element.bytes(), written.offsetBytes});
    if (answer == Overlap::Answer::Undecided) {
        inspection.cannotCheck(
            fmt::format("whether input and output overlap in '{}'", inspection.bufferName(read)));
    }
    if (answer != Overlap::Answer::Yes) {
        return;
    }
    const Index bytes = written.endByte() - written.offsetBytes;
    const auto moveOutput = [first = transform.step, old = transform.exec.output, bytes](Setup& setup) {
        const Pointer fresh = addBuffer(setup, old.buffer + "_out", bytes);
        for (auto step = setup.steps.begin() + first; step != setup.steps.end(); ++step) {
            for (Pointer* pointer : pointersOf(step->action)) {
                *pointer = *pointer == old ? fresh : *pointer;
            }
        }
    };
    inspection.report(
        {.kind = "overlap",
         .message = fmt::format("The input (bytes {} to {} of '{}') and the output (bytes {} to {}) overlap. "
                                "A transform is in place only where the two pointers are equal.",
                                read.offsetBytes, read.endByte(), inspection.bufferName(read),
                                written.offsetBytes, written.endByte()),
         .fix = fmt::format("Give the output {} bytes of its own.", bytes),
         .apply = moveOutput,
         .mark = Mark{transform.step, read.buffer, std::max(read.offsetBytes, written.offsetBytes),
                      std::min(read.endByte(), written.endByte())}});
}

} // namespace

void checkOverlap(Inspection& inspection) {
    for (const Transform& transform : inspection.transforms()) {
        if (transform.fft.isRefused()) {
            continue;
        }
        const bool isUnsafe = transform.exec.isInPlace() && !isSafeInPlace(transform.fft);
        if (const auto cramped = isUnsafe ? crampedAxis(transform.fft) : std::nullopt) {
            reportUnsafeInPlace(inspection, transform, cramped);
        } else if (checkSide(inspection, transform, Side::Output) ||
                   checkSide(inspection, transform, Side::Input)) {
            continue;
        } else if (isUnsafe) {
            reportUnsafeInPlace(inspection, transform, std::nullopt);
        } else if (!transform.exec.isInPlace()) {
            checkSharedBuffer(inspection, transform);
        }
    }
}

} // namespace faltung::layout
