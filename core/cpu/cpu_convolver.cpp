#include "core/cpu/cpu_convolver.h"

#include "core/cpu/cpu_device.h"
#include "core/cpu/fast/block_convolver.h"
#include "core/engine/generic/whole_convolver.h"

namespace faltung {

std::unique_ptr<Convolver> makeCpuConvolver(const Geometry& geometry, const Field& kernel) {
    const auto plan = cpu::choosePlan(geometry, kernel.values.precision());
    return plan ? cpu::makeBlockConvolver(geometry, kernel, *plan)
                : makeWholeConvolver<CpuDevice>(geometry, kernel);
}

} // namespace faltung
