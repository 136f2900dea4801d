#include "core/generators/shading.h"

#include <fmt/format.h>
#include <numeric>

namespace faltung {

Extent kernelExtent(int rank, int spread, double side) {
    spread = lesser(rank, spread);
    if (std::pow(side, spread) > 1 << 28) {
        throw InputError(fmt::format(
            "these parameters ask for a kernel {:g} samples wide in {}D; the limit is 2^28 samples", side,
            spread));
    }
    Shape shape(rank, 1);
    std::fill(shape.end() - spread, shape.end(), static_cast<Index>(side));
    return Extent::of(shape);
}

Field withUnitSum(Field kernel) {
    const std::span<double> values = kernel.values.mutableValues<double>();
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    if (sum == 0) {
        throw InputError("these parameters leave nothing of the kernel");
    }
    std::ranges::transform(values, values.begin(), [&](double value) { return value / sum; });
    return kernel;
}

double hashToUnit(Index index, Index seed) {
    auto bits =
        static_cast<std::uint64_t>(index) + (static_cast<std::uint64_t>(seed) + 1) * 0x9e3779b97f4a7c15;
    for (int round = 0; round < 3; ++round) {
        bits = (bits ^ (bits >> 31)) * 0xd6e8feb86659fd93;
    }
    return static_cast<double>(bits >> 11) * 0x1p-53;
}

} // namespace faltung
