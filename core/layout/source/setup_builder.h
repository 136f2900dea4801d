#pragma once

#include "core/layout/source/read_source.h"

namespace faltung::layout::source {

/// Turns a program's events into the steps of a set-up. Only memory that a transform touches takes part.
class SetupBuilder {
public:
    explicit SetupBuilder(Program program) : m_program(std::move(program)) {}

    SourceReading build();

private:
    /// A Write or a Read whose spacing is worked out at the end, once the data's shape is known.
    struct Sighting {
        std::size_t step = 0;
        std::vector<Axis> axes;
        const Transform* transform = nullptr;
        std::optional<Precision> precision;
    };

    /// How the host's own code has filled an array so far.
    struct HostLayout {
        std::vector<Axis> axes;
        bool isObscure = false;
    };

    // read_source.cpp
    void addPlans();
    void findDeviceMemory();
    Pointer pointerTo(int memory, Index offsetBytes);
    Pointer pointerTo(const Sweep& sweep) { return pointerTo(sweep.memory, sweep.offsetBytes.value_or(0)); }
    void addStep(Action action);
    const FftPlan& fftOf(const Transform& transform) const { return *m_program.plans[transform.plan].fft; }
    bool isUsable(const Transform& transform) const;
    Lattice plannedLattice(const Transform& transform, Side side) const;
    void settleData();
    void settleSpacing();
    void listUnknowns();

    // transfers.cpp
    void take(const Transfer& transfer);
    void checkRealIntoComplex(const Transfer& transfer);
    bool isChangedBeforeItsTransform(int memory) const;
    void noteHostLayout(const Sweep& to);
    std::vector<Axis> layoutWritten(const Transfer& transfer) const;
    std::vector<Axis> layoutRead(const Transfer& transfer) const;

    // steps.cpp
    void take(const Transform& transform);
    void take(const Store& store);
    void take(const Load& load);
    void take(const Rescale& rescale);
    void take(const Escape& escape);
    void addOpaque(int memory, std::string name);
    void addWrite(const Sweep& to, std::vector<Axis> axes, std::optional<Precision> precision);
    void addRead(const Sweep& from, std::vector<Axis> axes, int hostMemory);
    bool addArithmetic(const Store& store);
    std::optional<double> normalisingDivisor(std::optional<double> factor) const;
    const Transform* nextTransformOf(int memory) const;
    /// The events after the present one.
    std::span<const Event> later() const { return std::span(m_program.events).subspan(m_event + 1); }

    Program m_program;
    SourceReading m_reading;
    std::size_t m_event = 0;
    /// By the program's number of a plan or a memory, the name in the set-up.
    std::map<int, std::string> m_planNames;
    std::map<int, std::string> m_bufferNames;
    std::set<int> m_deviceMemory;
    /// By memory: the transform whose result it holds, and the Write that no transform has taken yet.
    std::map<int, const Transform*> m_producers;
    std::map<int, std::size_t> m_pendingWrites;
    std::map<int, HostLayout> m_hostLayouts;
    std::vector<Sighting> m_sightings;
    std::set<std::string> m_missing;
};

} // namespace faltung::layout::source
