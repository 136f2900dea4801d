#include "core/cpu/cpu_convolver.h"

#include "core/cpu/cpu_device.h"
#include "core/cpu/fast/block_convolver.h"
#include "core/engine/generic/whole_convolver.h"

namespace faltung {

std::unique_ptr<Convolver> makeCpuConvolver(const Geometry& geometry, const Field& kernel) {
    if (geometry.isWhole) {
        return makeWholeConvolver<CpuDevice>(geometry, kernel);
    }
    return cpu::makeBlockConvolver(geometry, kernel,
                                   cpu::possiblePlans(geometry, kernel.values.precision()).front());
}

} // namespace faltung
