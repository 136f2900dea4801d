#pragma once

#include "core/layout/setup.h"

#include <filesystem>

namespace faltung::layout::trace {

struct PlanRecord {
    std::string function;
    /// What cuFFT answered.
    Index status = 0;
    /// None for a type that is not modelled, such as half precision, and for sizes that no plan can have.
    std::optional<FftPlan> fft;
    /// The arguments in words.
    std::string description;
};

/// Bytes of the trace file.
struct Capture {
    Index position = 0;
    Index bytes = 0;
};

/// One side of an execution.
struct Argument {
    Index address = 0;
    /// The driver's allocation that holds the address. No bytes where the driver knows none.
    Index base = 0;
    std::optional<Index> bytes;
    /// From the address on: the input before the call, the output after it.
    Capture capture;
};

struct Call {
    Index process = 0;
    /// Its place in `Trace::plans`, or -1 if the plan's making was not seen.
    int plan = -1;
    std::string function;
    Direction direction = Direction::Forward;
    Argument input;
    Argument output;
    bool isPooled = false;
    bool hasCallback = false;
    /// None if the program never came back from it.
    std::optional<Index> status;

    const Argument& on(Side side) const { return side == Side::Input ? input : output; }
    bool isInPlace() const { return input.address == output.address; }
};

struct Trace {
    std::filesystem::path path;
    std::string command;
    std::vector<PlanRecord> plans;
    std::vector<Call> calls;
    /// Some process loaded cuFFT as a shared library at its start.
    bool isLinked = false;
    /// What the file lacks, one phrase each.
    std::vector<std::string> gaps;
    /// Such as "exited with status 0".
    std::string ending = "did not end while it was traced";

    /// The plan of a call whose layout can be checked, or null.
    const FftPlan* fftOf(const Call& call) const {
        return call.plan >= 0 && plans[call.plan].fft && !call.hasCallback ? &*plans[call.plan].fft : nullptr;
    }
};

/// Leaves the captures in the file. Throws InputError, which names the file; one that is cut short is fine.
Trace readTrace(const std::filesystem::path& path);

/// The captured values of one side of a call that has a plan, as a flat array of that side's elements.
Array loadCapture(const Trace& trace, const Call& call, Side side);

/// Starts a trace, for the tracer to append to. Throws InputError.
void beginTrace(const std::filesystem::path& path, std::string_view command);
void endTrace(const std::filesystem::path& path, int statusOrSignal, bool wasKilled);

} // namespace faltung::layout::trace
