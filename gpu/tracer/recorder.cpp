#include "gpu/tracer/recorder.h"

#include "core/layout/cufft_codes.h"
#include "core/layout/trace/format.h"

#include <dlfcn.h>

namespace faltung::tracer {

namespace trace = layout::trace;

namespace {

Index addressOf(const void* pointer) {
    return reinterpret_cast<Index>(pointer);
}

/// Python's array libraries and LibTorch all cut their arrays out of larger blocks.
bool usesPools() {
    static const bool usesThem = dlsym(RTLD_DEFAULT, "Py_IsInitialized") != nullptr ||
                                 dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
    return usesThem;
}

/// Twice what the plan addresses, so that the input can be shown under other pitches too, but nothing
/// beyond the allocation.
Index bytesWorthCapturing(const std::optional<FftPlan>& fft, Side side, const ExecCall& call,
                          const std::optional<Allocation>& allocation) {
    if (!fft || !allocation) {
        return 0;
    }
    const Lattice lattice = latticeOf(*fft, side, call.input == call.output);
    double elements = 1;
    for (std::size_t axis = 0; axis < lattice.counts.size(); ++axis) {
        elements += static_cast<double>(lattice.counts[axis] - 1) * static_cast<double>(lattice.steps[axis]);
    }
    const double needed = elements * static_cast<double>(fft->elementOn(side).bytes());
    const double wanted = usesPools() || allocation->isReserved ? needed : std::max(2 * needed, 65536.0);
    const Index available =
        allocation->base + allocation->bytes - addressOf(side == Side::Input ? call.input : call.output);
    return static_cast<Index>(std::min(wanted, static_cast<double>(available)));
}

Record recordOf(const char* function, const PlanCall& call, int status) {
    Record record("plan");
    record.add("function", function).add("status", status).add("types", call.typeCodes);
    record.add("n", call.fft.n).add("batch", call.fft.batch);
    for (const auto& [letter, side] : {std::pair("i", &call.fft.input), {"o", &call.fft.output}}) {
        if (side->embed) {
            record.add(letter + std::string("nembed"), *side->embed);
        }
        record.add(letter + std::string("stride"), side->stride)
            .add(letter + std::string("dist"), side->dist);
    }
    return record;
}

} // namespace

Recorder::Recorder() {
    const char* bytes = std::getenv(trace::captureVariable);
    m_captureLeft = bytes == nullptr ? trace::defaultCaptureBytes : std::strtoll(bytes, nullptr, 10);
    m_largestCapture = m_captureLeft / trace::leastCaptures;
}

Recorder& Recorder::instance() {
    static auto* const recorder = new Recorder;
    return *recorder;
}

void Recorder::planned(const char* function, int handle, const PlanCall& call, int status) {
    Record record = recordOf(function, call, status);
    const std::scoped_lock lock(m_mutex);
    if (!m_plans.contains(record.text()) && std::ssize(m_plans) < trace::mostCalls) {
        const Index id = std::ssize(m_plans) + 1;
        m_plans[record.text()] = id;
        Record(record).add("id", id).write();
    }
    if (status != 0) {
        return;
    }
    Handle& state = m_handles[handle];
    const auto known = m_plans.find(record.text());
    state.planId = known == m_plans.end() ? 0 : known->second;
    state.fft.reset();
    if (const auto type = layout::typeFromCodes(call.typeCodes); type && !call.fft.n.empty()) {
        state.fft = call.fft;
        state.fft->type = *type;
    }
}

void Recorder::streamSet(int handle, void* stream) {
    const std::scoped_lock lock(m_mutex);
    m_handles[handle].stream = stream;
}

void Recorder::callbackSet(int handle) {
    const std::scoped_lock lock(m_mutex);
    m_handles[handle].hasCallback = true;
}

void Recorder::destroyed(int handle) {
    const std::scoped_lock lock(m_mutex);
    m_handles.erase(handle);
}

void Recorder::omit(const char* what) {
    const std::scoped_lock lock(m_mutex);
    if (m_omissions.insert(what).second) {
        Record("omitted").add("what", what).write();
    }
}

std::optional<Recorder::Pending> Recorder::beforeExec(const ExecCall& call) {
    const auto input = allocationOf(call.input);
    const auto output = allocationOf(call.output);
    std::unique_lock lock(m_mutex);
    const Handle handle = m_handles.contains(call.handle) ? m_handles[call.handle] : Handle();

    Record record("exec");
    record.add("plan", handle.planId).add("function", call.function).add("direction", call.direction);
    record.add("in", addressOf(call.input)).add("out", addressOf(call.output));
    bool isPooled = usesPools();
    for (const auto& [name, allocation] : {std::pair(std::string("in"), input), {"out", output}}) {
        if (allocation) {
            record.add(name + "-base", allocation->base).add(name + "-bytes", allocation->bytes);
            isPooled = isPooled || allocation->isReserved;
        }
    }
    record.add("pooled", isPooled ? 1 : 0).add("callback", handle.hasCallback ? 1 : 0);
    if (m_execs.contains(record.text())) {
        return std::nullopt;
    }
    if (std::ssize(m_execs) >= trace::mostCalls) {
        omit("calls");
        return std::nullopt;
    }
    m_execs.insert(record.text());
    const Index id = std::ssize(m_execs);
    record.add("id", id).write();
    lock.unlock();

    capture(id, "in", call.input, bytesWorthCapturing(handle.fft, Side::Input, call, input), handle.stream);
    return Pending{id, call.output, bytesWorthCapturing(handle.fft, Side::Output, call, output),
                   handle.stream};
}

void Recorder::afterExec(const Pending& pending, int status) {
    Record("done").add("exec", pending.id).add("status", status).write();
    if (status == 0) {
        capture(pending.id, "out", pending.output, pending.outputBytes, pending.stream);
    }
}

void Recorder::capture(Index exec, const char* side, const void* pointer, Index bytes, void* stream) {
    {
        const std::scoped_lock lock(m_mutex);
        bytes = std::min({bytes, m_largestCapture, m_captureLeft});
        m_captureLeft -= std::max<Index>(bytes, 0);
    }
    if (const std::vector<char> copy = bytes > 0 ? download(pointer, bytes, stream) : std::vector<char>();
        !copy.empty()) {
        Record("data").add("exec", exec).add("side", side).write(copy);
    }
}

} // namespace faltung::tracer
