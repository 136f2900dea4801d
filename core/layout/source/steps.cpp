#include "core/layout/model/memory/lattice.h"
#include "core/layout/source/setup_builder.h"
#include "core/layout/source/sweeps.h"

#include <cmath>
#include <fmt/format.h>

namespace faltung::layout::source {

namespace {

/// Where a pointer stands on a loop's first pass, its second and its last.
Index offsetOnPass(const Sweep& sweep, int pass) {
    Index offset = *sweep.offsetBytes;
    for (const Axis& axis : sweep.axes) {
        const Index steps = pass == 2 ? axis.count - 1 : (pass == 1 && &axis == &sweep.axes.back() ? 1 : 0);
        offset = checkedSum(offset, steps * axis.stepBytes).value_or(offset);
    }
    return offset;
}

Finding wrongExec(const Transform& transform, const Plan& plan, const Origin& origin) {
    const bool isPrecision = FftPlan{*transform.type}.precision() != plan.fft.precision();
    return {.kind = isPrecision ? "precision-mismatch" : "invalid-plan",
            .message = fmt::format("Plan '{}' is made for {}, but it is executed with cufftExec{}.",
                                   plan.name, nameOf(plan.fft.type), nameOf(*transform.type)),
            .fix =
                fmt::format("Give this call a plan of its own, of type CUFFT_{}.", nameOf(*transform.type)),
            .citations = {{origin}, {plan.origin}}};
}

} // namespace

void SetupBuilder::addOpaque(int memory, std::string name) {
    const Step step{Opaque{pointerTo(memory, 0), std::move(name)}, m_program.events[m_event].site.origin};
    if (m_reading.setup.steps.empty() || m_reading.setup.steps.back() != step) {
        addStep(step.action);
    }
}

void SetupBuilder::take(const Transform& transform) {
    Setup& setup = m_reading.setup;
    const Origin& origin = m_program.events[m_event].site.origin;
    m_pendingWrites.erase(transform.input.memory);
    if (!isUsable(transform)) {
        m_producers.erase(transform.output.memory);
        if (m_planNames.contains(transform.plan) && transform.type &&
            transform.type != fftOf(transform).type) {
            m_reading.findings.push_back(
                wrongExec(transform, setup.plans[planIndex(setup, m_planNames[transform.plan])], origin));
        }
        addOpaque(transform.output.memory, fmt::format("the transform of line {}", origin.line));
        return;
    }
    m_producers[transform.output.memory] = &transform;
    for (int pass = 0; pass < 3; ++pass) {
        const Exec exec{m_planNames[transform.plan],
                        pointerTo(transform.input.memory, offsetOnPass(transform.input, pass)),
                        pointerTo(transform.output.memory, offsetOnPass(transform.output, pass)),
                        transform.direction};
        if (pass == 0 || setup.steps.back().action != Action(exec)) {
            addStep(exec);
        }
    }
}

const Transform* SetupBuilder::nextTransformOf(int memory) const {
    for (const Event& event : later()) {
        if (const auto* transform = std::get_if<Transform>(&event.what);
            transform != nullptr &&
            (transform->input.memory == memory || transform->output.memory == memory)) {
            return transform->input.memory == memory && isUsable(*transform) ? transform : nullptr;
        }
    }
    return nullptr;
}

// Of several writes before one transform, such as zeros and then the data, the most telling one counts.
void SetupBuilder::addWrite(const Sweep& to, std::vector<Axis> axes, std::optional<Precision> precision) {
    m_producers.erase(to.memory);
    const auto pending = m_pendingWrites.find(to.memory);
    const Transform* transform = pending != m_pendingWrites.end() ? m_sightings[pending->second].transform
                                                                  : nextTransformOf(to.memory);
    if (transform == nullptr) {
        if (m_bufferNames.contains(to.memory)) {
            addOpaque(to.memory, fmt::format("line {}", m_program.events[m_event].site.origin.line));
        }
        return;
    }
    if (to.offsetBytes != transform->input.offsetBytes || !transform->input.axes.empty()) {
        axes.clear();
    }
    if (pending == m_pendingWrites.end()) {
        m_pendingWrites[to.memory] = m_sightings.size();
        m_sightings.push_back({m_reading.setup.steps.size(), std::move(axes), transform, precision});
        addStep(Write{.to = pointerTo(transform->input)});
    } else if (Sighting& sighting = m_sightings[pending->second];
               !to.offsetBytes || axes.size() >= sighting.axes.size()) {
        sighting.axes = std::move(axes);
        sighting.precision = precision;
        m_reading.stepSites[sighting.step] = m_program.events[m_event].site;
        m_reading.setup.steps[sighting.step].origin = m_program.events[m_event].site.origin;
    }
}

void SetupBuilder::addRead(const Sweep& from, std::vector<Axis> axes, int hostMemory) {
    const auto producer = m_producers.find(from.memory);
    if (producer == m_producers.end()) {
        return;
    }
    const Transform& transform = *producer->second;
    if (from.offsetBytes != transform.output.offsetBytes || !transform.output.axes.empty()) {
        axes.clear();
    }
    // Dividing on the host, as the values are used, comes to the same as dividing before the copy.
    for (const Event& event : later()) {
        const auto* rescale = std::get_if<Rescale>(&event.what);
        const auto* transfer = std::get_if<Transfer>(&event.what);
        if (transfer != nullptr && transfer->to.memory == hostMemory) {
            break;
        }
        if (const auto divisor = rescale && rescale->memory == hostMemory
                                     ? normalisingDivisor(rescale->factor)
                                     : std::nullopt) {
            addStep(Scale{pointerTo(transform.output), spanOf(plannedLattice(transform, Side::Output)),
                          *divisor});
            m_reading.setup.steps.back().origin = event.site.origin;
            m_reading.stepSites.back() = event.site;
            break;
        }
    }
    m_sightings.push_back({m_reading.setup.steps.size(), std::move(axes), &transform});
    addStep(Read{pointerTo(transform.output)});
    if (hostMemory == from.memory) {
        m_producers.erase(producer);
    }
}

// Any other factor is the program's own business, such as a gain or a grid's spacing.
std::optional<double> SetupBuilder::normalisingDivisor(std::optional<double> factor) const {
    for (const Plan& plan : m_reading.setup.plans) {
        const FftPlan& fft = plan.fft;
        Shape sizes = fft.n;
        sizes.insert(sizes.end(), {volumeOf(fft.n), volumeOf(fft.n) * fft.batch,
                                   volumeOf(fft.shapeOn(Side::Input)), volumeOf(fft.shapeOn(Side::Output))});
        for (const Index size : sizes) {
            if (factor && size > 1 && std::abs(*factor * static_cast<double>(size) - 1) < 1e-9) {
                return static_cast<double>(size);
            }
        }
    }
    return std::nullopt;
}

/// Recognises `a[i] *= s` and `c[i] = a[i] * b[i] * s`.
bool SetupBuilder::addArithmetic(const Store& store) {
    const Sweep& to = store.to;
    const auto divisor = store.factor == 1.0 && store.degree == 2 ? 1 : normalisingDivisor(store.factor);
    const auto isInStep = [&](const Sweep& from) {
        return from.offsetBytes == to.offsetBytes && from.axes == to.axes;
    };
    if (!divisor || to.axes.empty() || std::ssize(store.sources) != store.degree ||
        !std::ranges::all_of(store.sources, isInStep)) {
        return false;
    }
    const bool isSecondTheSignal =
        store.sources.back() == to || !m_producers.contains(store.sources.front().memory);
    const Sweep& signal = isSecondTheSignal ? store.sources.back() : store.sources.front();
    const Sweep& kernel = isSecondTheSignal ? store.sources.front() : store.sources.back();
    const auto producer = m_producers.find(signal.memory);
    if (producer == m_producers.end() || signal.offsetBytes != producer->second->output.offsetBytes ||
        (store.degree == 1 && signal != to)) {
        return false;
    }
    std::optional<Index> count = contiguousBytes(to.axes, to.type.bytes().value_or(1));
    if (count) {
        count = divideUp(*count, fftOf(*producer->second).elementOn(Side::Output).bytes());
    }
    if (store.degree == 1) {
        addStep(Scale{pointerTo(to), count, *divisor});
    } else {
        addStep(Multiply{pointerTo(signal), pointerTo(kernel), pointerTo(to), count, false, *divisor});
        m_pendingWrites.erase(to.memory);
        m_producers[to.memory] = producer->second;
    }
    return true;
}

void SetupBuilder::take(const Store& store) {
    const int memory = store.to.memory;
    const bool isInPlace = std::ranges::count(store.sources, store.to) > 0;
    if (!m_deviceMemory.contains(memory)) {
        m_reading.mayScaleElsewhere |= !store.kernel.empty() && !store.sources.empty();
        if (!isInPlace) {
            noteHostLayout(store.to);
        }
    } else if (addArithmetic(store)) {
        return;
    } else if (m_producers.contains(memory)) {
        addOpaque(memory, store.kernel.empty()
                              ? fmt::format("line {}", m_program.events[m_event].site.origin.line)
                              : store.kernel);
    } else {
        m_reading.mayScaleElsewhere |= !store.sources.empty();
        if (!isInPlace) {
            addWrite(store.to, store.to.axes, store.to.type.precision());
        }
    }
}

// The host reads managed memory directly. A loop that also stores is arithmetic, and no reading back.
void SetupBuilder::take(const Load& load) {
    if (!m_producers.contains(load.from.memory)) {
        return;
    }
    for (const Event& event : later()) {
        const auto* store = std::get_if<Store>(&event.what);
        if (store != nullptr && store->to.memory == load.from.memory) {
            return;
        }
    }
    addRead(load.from, load.from.axes.size() > 1 ? load.from.axes : std::vector<Axis>(), load.from.memory);
}

void SetupBuilder::take(const Rescale& /*rescale*/) {
    m_reading.mayScaleElsewhere = true;
}

void SetupBuilder::take(const Escape& escape) {
    if (m_deviceMemory.contains(escape.memory)) {
        addOpaque(escape.memory, escape.function);
    } else if (m_program.memories[escape.memory].type.kind != Type::Kind::Integer) {
        m_hostLayouts[escape.memory].isObscure = true;
        m_reading.mayScaleElsewhere = true;
    }
}

} // namespace faltung::layout::source
