// The functions that stand in for cuFFT's. Each passes its arguments on untouched and returns cuFFT's
// answer. Handles, enumerations and results are all `int` in cuFFT's binary interface.

#include "gpu/tracer/real_function.h"
#include "gpu/tracer/recorder.h"

#include <cerrno>
#include <dlfcn.h>
#include <utility>

namespace faltung::tracer {

namespace {

using Long = long long;

constexpr int setupFailed = 7;

/// cuFFT's entry points may call one another, and only the outermost call is the program's.
thread_local bool isInsideCufft = false;

/// Runs a piece of the tracer so that the program cannot tell.
template <class Function>
void unnoticed(const Function& function) {
    const int error = errno;
    try {
        if (!isInsideCufft) {
            function(Recorder::instance());
        }
    } catch (const std::exception&) {
        isInsideCufft = false;
    }
    errno = error;
}

/// One call of the program's.
struct Call {
    const char* name;
    const void* caller;

    template <class... Arguments>
    int forward(Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(realFunction(name, caller));
        const bool wasInside = std::exchange(isInsideCufft, true);
        const int status = function == nullptr ? setupFailed : function(arguments...);
        isInsideCufft = wasInside;
        return status;
    }

    /// `handle` is read once cuFFT has returned.
    int planned(int status, const int* handle, const PlanCall& plan) const {
        unnoticed(
            [&](Recorder& recorder) { recorder.planned(name, status == 0 ? *handle : 0, plan, status); });
        return status;
    }

    template <class... Direction>
    int execute(int handle, void* input, void* output, Direction... direction) const {
        std::optional<Recorder::Pending> pending;
        unnoticed([&](Recorder& recorder) {
            pending = recorder.beforeExec({name, handle, input, output, direction...});
        });
        const int status = forward(handle, input, output, direction...);
        if (pending) {
            unnoticed([&](Recorder& recorder) { recorder.afterExec(*pending, status); });
        }
        return status;
    }

    template <class Function>
    int noted(int status, const Function& note) const {
        if (status == 0) {
            unnoticed(note);
        }
        return status;
    }
};

PlanCall basic(Shape n, int type, int batch = 1) {
    return {{.n = std::move(n), .batch = batch}, {type}};
}

template <class Size>
Embedding embedding(int rank, const Size* embed, Size stride, Size dist) {
    const bool isReadable = embed != nullptr && rank >= 1 && rank <= 3;
    return {isReadable ? std::optional(Shape(embed, embed + rank)) : std::nullopt, stride, dist};
}

template <class Size>
PlanCall many(int rank, const Size* n, const Embedding& input, const Embedding& output, Size batch,
              Shape typeCodes) {
    return {{.n = embedding<Size>(rank, n, 0, 0).embed.value_or(Shape()),
             .batch = batch,
             .input = input,
             .output = output},
            std::move(typeCodes)};
}

/// Tells a program that made no call from one whose calls cannot be seen.
[[gnu::constructor]] void noteWhetherLinked() {
    if (dlsym(RTLD_NEXT, "cufftPlan1d") != nullptr) {
        unnoticed([](Recorder&) { Record("linked").write(); });
    }
    dlerror();
}

} // namespace

#define THIS_CALL (Call{__func__, __builtin_return_address(0)})
#pragma GCC visibility push(default)

extern "C" {

int cufftPlan1d(int* plan, int nx, int type, int batch) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, type, batch), plan, basic({nx}, type, batch));
}

int cufftPlan2d(int* plan, int nx, int ny, int type) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, ny, type), plan, basic({nx, ny}, type));
}

int cufftPlan3d(int* plan, int nx, int ny, int nz, int type) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, ny, nz, type), plan, basic({nx, ny, nz}, type));
}

int cufftMakePlan1d(int plan, int nx, int type, int batch, void* work) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, type, batch, work), &plan, basic({nx}, type, batch));
}

int cufftMakePlan2d(int plan, int nx, int ny, int type, void* work) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, ny, type, work), &plan, basic({nx, ny}, type));
}

int cufftMakePlan3d(int plan, int nx, int ny, int nz, int type, void* work) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, nx, ny, nz, type, work), &plan,
                             basic({nx, ny, nz}, type));
}

int cufftPlanMany(int* plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                  int ostride, int odist, int type, int batch) {
    return THIS_CALL.planned(
        THIS_CALL.forward(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch), plan,
        many(rank, n, embedding(rank, inembed, istride, idist), embedding(rank, onembed, ostride, odist),
             batch, {type}));
}

int cufftMakePlanMany(int plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                      int ostride, int odist, int type, int batch, void* work) {
    return THIS_CALL.planned(
        THIS_CALL.forward(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, work),
        &plan,
        many(rank, n, embedding(rank, inembed, istride, idist), embedding(rank, onembed, ostride, odist),
             batch, {type}));
}

int cufftMakePlanMany64(int plan, int rank, Long* n, Long* inembed, Long istride, Long idist, Long* onembed,
                        Long ostride, Long odist, int type, Long batch, void* work) {
    return THIS_CALL.planned(
        THIS_CALL.forward(plan, rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch, work),
        &plan,
        many(rank, n, embedding(rank, inembed, istride, idist), embedding(rank, onembed, ostride, odist),
             batch, {type}));
}

int cufftXtMakePlanMany(int plan, int rank, Long* n, Long* inembed, Long istride, Long idist, int inputType,
                        Long* onembed, Long ostride, Long odist, int outputType, Long batch, void* work,
                        int executionType) {
    return THIS_CALL.planned(THIS_CALL.forward(plan, rank, n, inembed, istride, idist, inputType, onembed,
                                               ostride, odist, outputType, batch, work, executionType),
                             &plan,
                             many(rank, n, embedding(rank, inembed, istride, idist),
                                  embedding(rank, onembed, ostride, odist), batch, {inputType, outputType}));
}

int cufftExecR2C(int plan, void* input, void* output) {
    return THIS_CALL.execute(plan, input, output);
}

int cufftExecC2R(int plan, void* input, void* output) {
    return THIS_CALL.execute(plan, input, output);
}

int cufftExecD2Z(int plan, void* input, void* output) {
    return THIS_CALL.execute(plan, input, output);
}

int cufftExecZ2D(int plan, void* input, void* output) {
    return THIS_CALL.execute(plan, input, output);
}

int cufftExecC2C(int plan, void* input, void* output, int direction) {
    return THIS_CALL.execute(plan, input, output, direction);
}

int cufftExecZ2Z(int plan, void* input, void* output, int direction) {
    return THIS_CALL.execute(plan, input, output, direction);
}

int cufftXtExec(int plan, void* input, void* output, int direction) {
    return THIS_CALL.execute(plan, input, output, direction);
}

int cufftSetStream(int plan, void* stream) {
    return THIS_CALL.noted(THIS_CALL.forward(plan, stream),
                           [&](Recorder& recorder) { recorder.streamSet(plan, stream); });
}

int cufftXtSetJITCallback(int plan, const char* symbol, const void* code, std::size_t codeBytes, int type,
                          void* data) {
    return THIS_CALL.noted(THIS_CALL.forward(plan, symbol, code, codeBytes, type, data),
                           [&](Recorder& recorder) { recorder.callbackSet(plan); });
}

int cufftXtSetGPUs(int plan, int count, int* devices) {
    return THIS_CALL.noted(THIS_CALL.forward(plan, count, devices),
                           [](Recorder& recorder) { recorder.omit("multi-gpu"); });
}

// Forgotten first: once cuFFT has freed the handle, another thread may get it for a new plan.
int cufftDestroy(int plan) {
    unnoticed([&](Recorder& recorder) { recorder.destroyed(plan); });
    return THIS_CALL.forward(plan);
}
}

#pragma GCC visibility pop

} // namespace faltung::tracer
