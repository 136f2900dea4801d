#include "core/cpu/cpu_convolver.h"
#include "tests/bench/native/bench_case.h"

#include <cstring>

using namespace faltung;

/// Plans, transforms the kernel and allocates the result, as the peers do. Copies it out if given a place.
extern "C" void benchConvolve(const bench::Case* job, void* signal, void* kernel, void* copy) {
    const Geometry geometry = job->geometry();
    const Field result = makeCpuConvolver(geometry, job->borrow(kernel, geometry.kernel))
                             ->run(job->borrow(signal, geometry.signal), ignoreProgress);
    if (copy != nullptr) {
        std::memcpy(copy, result.values.data(), result.values.bytes());
    }
}
