#include "tests/gpu/tracer/mock/mock.h"

#include <atomic>
#include <cstdlib>

namespace {

constexpr int invalidValue = 4;
std::atomic<int> handles = 0;

int execute(void* input, void* output) {
    if (input == nullptr) {
        std::abort();
    }
    *static_cast<float*>(output) = *static_cast<float*>(input) + 1;
    return 0;
}

} // namespace

int cufftPlan1d(int* plan, int nx, int /*type*/, int /*batch*/) {
    *plan = ++handles;
    return nx > 0 ? 0 : invalidValue;
}

int cufftPlan2d(int* plan, int nx, int ny, int type) {
    return cufftMakePlan2d(*plan = ++handles, nx, ny, type, nullptr);
}

int cufftMakePlan2d(int /*plan*/, int /*nx*/, int /*ny*/, int /*type*/, void* /*work*/) {
    return 0;
}

int cufftPlanMany(int* plan, int, int*, int* inembed, int, int, int* onembed, int, int, int, int) {
    *plan = ++handles;
    return (inembed == nullptr) == (onembed == nullptr) ? 0 : invalidValue;
}

int cufftExecR2C(int /*plan*/, void* input, void* output) {
    return execute(input, output);
}

int cufftExecC2R(int /*plan*/, void* input, void* output) {
    return execute(input, output);
}

int cufftExecD2Z(int /*plan*/, void* input, void* output) {
    return execute(input, output);
}

int cufftExecC2C(int /*plan*/, void* input, void* output, int /*direction*/) {
    return execute(input, output);
}

int cufftDestroy(int /*plan*/) {
    return 0;
}
