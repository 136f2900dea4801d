#include "core/cpu/cpu_convolver.h"

#include "core/cpu/cpu_device.h"
#include "core/engine/generic/whole_convolver.h"

namespace faltung {

std::unique_ptr<Convolver> makeCpuConvolver(const Geometry& geometry, const Field& kernel) {
    return makeWholeConvolver<CpuDevice>(geometry, kernel);
}

} // namespace faltung
