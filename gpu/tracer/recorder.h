#pragma once

#include "gpu/tracer/driver.h"
#include "gpu/tracer/record.h"

#include "core/engine/plans/fft_plan.h"

#include <map>
#include <mutex>
#include <set>

namespace faltung::tracer {

/// A planner's arguments. `fft.type` is not set: the codes tell it, and may name one that FftPlan lacks.
struct PlanCall {
    FftPlan fft;
    /// A cufftType, or the cudaDataType of the input and of the output.
    Shape typeCodes;
};

struct ExecCall {
    const char* function = "";
    int handle = 0;
    const void* input = nullptr;
    const void* output = nullptr;
    int direction = 0;
};

/// Keeps track of a process's plans, and writes its trace. Safe on any thread, and never holds its lock
/// while it waits for the device.
class Recorder {
public:
    /// What is needed to finish the record of an execution once cuFFT has returned.
    struct Pending {
        Index id = 0;
        const void* output = nullptr;
        Index outputBytes = 0;
        void* stream = nullptr;
    };

    /// Lives until the process ends, since a program may call cuFFT from its static destructors.
    static Recorder& instance();

    void planned(const char* function, int handle, const PlanCall& call, int status);
    void streamSet(int handle, void* stream);
    void callbackSet(int handle);
    void destroyed(int handle);
    void omit(const char* what);

    /// Writes the call down before it runs, in case it is the program's last. Nothing for a repeat.
    std::optional<Pending> beforeExec(const ExecCall& call);
    void afterExec(const Pending& pending, int status);

private:
    struct Handle {
        Index planId = 0;
        std::optional<FftPlan> fft;
        void* stream = nullptr;
        bool hasCallback = false;
    };

    Recorder();
    void capture(Index exec, const char* side, const void* pointer, Index bytes, void* stream);

    std::recursive_mutex m_mutex;
    std::map<int, Handle> m_handles;
    /// From the text of a record to its id.
    std::map<std::string, Index> m_plans;
    std::set<std::string> m_execs;
    std::set<std::string> m_omissions;
    Index m_captureLeft = 0;
    Index m_largestCapture = 0;
};

} // namespace faltung::tracer
