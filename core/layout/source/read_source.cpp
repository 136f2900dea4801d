#include "core/layout/fields.h"
#include "core/layout/model/memory/lattice.h"
#include "core/layout/source/setup_builder.h"
#include "core/layout/source/sweeps.h"
#include "core/layout/source/walk/walker.h"

#include <fmt/ranges.h>

namespace faltung::layout {

SourceReading readSource(std::string_view text, const Symbols& symbols) {
    return source::SetupBuilder(source::walk(text, symbols)).build();
}

namespace source {

namespace {

/// Far more than a snippet has, and few enough that offering every fix stays quick.
constexpr std::size_t mostSteps = 200;

template <class Named>
std::string unusedName(const std::string& wanted, const std::vector<Named>& parts) {
    std::string name = wanted;
    for (int copy = 2; std::ranges::count(parts, name, &Named::name) > 0; ++copy) {
        name = fmt::format("{}_{}", wanted, copy);
    }
    return name;
}

} // namespace

SourceReading SetupBuilder::build() {
    addPlans();
    findDeviceMemory();
    Setup& setup = m_reading.setup;
    for (; m_event < m_program.events.size() && setup.steps.size() < mostSteps; ++m_event) {
        std::visit([this](const auto& what) { take(what); }, m_program.events[m_event].what);
    }
    settleData();
    settleSpacing();
    listUnknowns();
    validate(setup);
    return std::move(m_reading);
}

void SetupBuilder::addPlans() {
    std::set<int> executed;
    for (const Event& event : m_program.events) {
        if (const auto* transform = std::get_if<Transform>(&event.what)) {
            executed.insert(transform->plan);
        }
    }
    Setup& setup = m_reading.setup;
    for (int number = 0; number < std::ssize(m_program.plans) && setup.plans.size() < mostSteps; ++number) {
        const PlanCall& call = m_program.plans[number];
        const int line = call.site.origin.line;
        if (!call.fft) {
            m_missing.insert(call.missing.begin(), call.missing.end());
            setup.unknowns.push_back(fmt::format("the plan of line {}, whose arguments are not known", line));
            continue;
        }
        Plan plan{unusedName(call.name.empty() ? "plan" : call.name, setup.plans), call.planner, *call.fft,
                  call.site.origin};
        if (call.compatibilityCall) {
            plan.compatibilityCall = call.compatibilityCall->origin;
        }
        try {
            validate({.plans = {plan}});
        } catch (const InputError& error) {
            throw InputError(fmt::format("line {}: {}", line, error.what()));
        }
        m_planNames[number] = plan.name;
        if (!executed.contains(number)) {
            // The plan's own arguments can still contradict one another.
            setup.unknowns.push_back(
                fmt::format("how '{}' is executed; it was taken to be out of place", plan.name));
            Transform transform{number, {.offsetBytes = 0}, {.offsetBytes = 0}};
            for (const auto& [sweep, name] :
                 {std::pair(&transform.input, "input"), {&transform.output, "output"}}) {
                sweep->memory = static_cast<int>(m_program.memories.size());
                m_program.memories.push_back({.name = name, .isArray = true, .isOnDevice = true});
            }
            m_program.events.push_back({transform, {.origin = call.site.origin}});
        }
        setup.plans.push_back(std::move(plan));
        m_reading.planSites.push_back(call.site);
    }
}

void SetupBuilder::findDeviceMemory() {
    for (const Event& event : m_program.events) {
        if (const auto* transform = std::get_if<Transform>(&event.what)) {
            m_deviceMemory.insert({transform->input.memory, transform->output.memory});
        }
    }
}

Pointer SetupBuilder::pointerTo(int memory, Index offsetBytes) {
    if (!m_bufferNames.contains(memory)) {
        const Memory& known = m_program.memories[memory];
        std::vector<Buffer>& buffers = m_reading.setup.buffers;
        Buffer buffer{unusedName(known.name.empty() ? "buffer" : known.name, buffers), known.bytes, false,
                      known.site.origin};
        if (buffer.bytes && (*buffer.bytes < 1 || *buffer.bytes > largestSize)) {
            throw InputError(fmt::format("line {}: '{}' cannot have {} bytes", buffer.origin.line,
                                         buffer.name, *buffer.bytes));
        }
        m_missing.insert(known.missing.begin(), known.missing.end());
        m_bufferNames[memory] = buffer.name;
        buffers.push_back(std::move(buffer));
        m_reading.bufferSites.push_back(known.sizeArgument >= 0 ? known.site
                                                                : Site{.origin = known.site.origin});
    }
    return {m_bufferNames[memory], offsetBytes};
}

void SetupBuilder::addStep(Action action) {
    const Site& site = m_program.events[m_event].site;
    m_reading.setup.steps.push_back({std::move(action), site.origin});
    m_reading.stepSites.push_back(site);
}

bool SetupBuilder::isUsable(const Transform& transform) const {
    return m_planNames.contains(transform.plan) && transform.input.offsetBytes >= 0 &&
           transform.output.offsetBytes >= 0 &&
           transform.type.value_or(fftOf(transform).type) == fftOf(transform).type;
}

Lattice SetupBuilder::plannedLattice(const Transform& transform, Side side) const {
    return faltung::latticeOf(fftOf(transform), side, transform.input == transform.output);
}

// A set-up has one description of the data, so it is given only where all the plans could share it.
void SetupBuilder::settleData() {
    Setup& setup = m_reading.setup;
    const auto allPlansShare = [&](const auto& property) {
        return std::ranges::all_of(setup.plans, [&](const Plan& plan) {
            return std::invoke(property, plan.fft) == std::invoke(property, setup.plans.front().fft);
        });
    };
    for (const Sighting& sighting : m_sightings) {
        const FftPlan& fft = fftOf(*sighting.transform);
        if (!std::holds_alternative<Write>(setup.steps[sighting.step].action)) {
            continue;
        }
        if (!setup.data.precision && allPlansShare(&FftPlan::precision)) {
            setup.data.precision = sighting.precision;
        }
        const ElementType element{sighting.precision.value_or(fft.precision()),
                                  fft.elementOn(Side::Input).domain};
        const Lattice planned = plannedLattice(*sighting.transform, Side::Input);
        const auto counts = countsOf(latticeOf(sighting.axes, element.bytes()), planned);
        if (counts && setup.data.shape.empty() && !fft.isToReal() && allPlansShare(&FftPlan::n)) {
            setup.data.shape.assign(counts->begin() + 1, counts->end());
            setup.data.count = allPlansShare(&FftPlan::batch) ? std::optional(counts->front()) : std::nullopt;
        }
    }
    if (!setup.data.precision && !setup.steps.empty() && allPlansShare(&FftPlan::precision)) {
        const auto first = std::ranges::find_if(m_program.events, [this](const Event& event) {
            return std::holds_alternative<Transform>(event.what) && isUsable(std::get<Transform>(event.what));
        });
        if (first != m_program.events.end()) {
            setup.data.precision =
                m_program.memories[std::get<Transform>(first->what).input.memory].type.precision();
        }
    }
}

void SetupBuilder::settleSpacing() {
    Setup& setup = m_reading.setup;
    for (const Sighting& sighting : m_sightings) {
        Action& action = setup.steps[sighting.step].action;
        const Side side = std::holds_alternative<Write>(action) ? Side::Input : Side::Output;
        FftPlan meant = fftOf(*sighting.transform);
        if (!setup.data.shape.empty()) {
            meant.n = setup.data.shape;
            meant.batch = setup.data.count.value_or(meant.batch);
        }
        Shape counts = meant.shapeOn(side);
        counts.insert(counts.begin(), meant.batch);
        const ElementType element{setup.data.precision.value_or(meant.precision()),
                                  meant.elementOn(side).domain};
        const Lattice planned = plannedLattice(*sighting.transform, side);
        const Lattice seen = latticeOf(sighting.axes, element.bytes());
        const Spacing spacing = spacingOf(seen, counts, planned);
        (side == Side::Input ? std::get<Write>(action).spacing : std::get<Read>(action).spacing) = spacing;
        if (side == Side::Input && seen.counts.size() == 1 && seen.counts.front() < volumeOf(counts)) {
            setup.unknowns.push_back(
                fmt::format("what fills the rest of '{}': line {} writes {} of the {} values "
                            "that cuFFT reads",
                            std::get<Write>(action).to.buffer, setup.steps[sighting.step].origin.line,
                            seen.counts.front(), volumeOf(counts)));
        }
    }
}

void SetupBuilder::listUnknowns() {
    constexpr std::size_t mostListed = 50;
    std::vector<std::string>& unknowns = m_reading.setup.unknowns;
    if (m_event < m_program.events.size()) {
        unknowns.push_back(fmt::format("everything after the first {} steps", mostSteps));
    }
    unknowns.insert(unknowns.end(), m_program.assumptions.begin(), m_program.assumptions.end());
    m_missing.merge(m_program.doubtfulSymbols);
    m_reading.missingSymbols.assign(m_missing.begin(), m_missing.end());
    if (!m_missing.empty()) {
        unknowns.push_back(
            fmt::format("whatever depends on {}, for want of a value", fmt::join(m_missing, ", ")));
    }
    m_reading.unreadLines = std::move(m_program.unreadLines);
    for (std::size_t i = 0; i < lesser(m_reading.unreadLines.size(), mostListed); ++i) {
        const Origin& origin = m_reading.unreadLines[i];
        unknowns.push_back(
            fmt::format("line {}, which was not understood: {:.100}", origin.line, origin.text));
    }
    if (m_reading.unreadLines.size() > mostListed) {
        unknowns.push_back(
            fmt::format("{} more lines that were not understood", m_reading.unreadLines.size() - mostListed));
    }
    m_reading.mayScaleElsewhere |= !m_program.hasMain || !m_reading.unreadLines.empty();
}

} // namespace source

} // namespace faltung::layout
