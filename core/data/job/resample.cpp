#include "core/data/job/resample.h"

#include <cmath>
#include <fmt/format.h>
#include <soxr.h>

namespace faltung {

Field resampledResponse(const Field& response, double fromRate, double toRate) {
    constexpr double widestRatio = 256;
    const double ratio = toRate / fromRate;
    if (ratio > widestRatio || ratio < 1 / widestRatio) {
        throw InputError(fmt::format("cannot resample a response at {:g} Hz to {:g} Hz", fromRate, toRate));
    }
    const Index channels = response.extent.channels;
    const Index length = response.extent.size[2];
    const Index newLength = std::max<Index>(std::llround(static_cast<double>(length) * ratio), 1);
    const Array from = response.values.converted(Precision::Float64);
    Field result = Field::zeros(Extent::of({newLength}, channels), Precision::Float64);

    soxr_io_spec_t io = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT64_I);
    // More taps of the same height would sum to a louder output.
    io.scale = 1 / ratio;
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_VHQ, 0);
    if (const char* error =
            soxr_oneshot(fromRate, toRate, channels, from.data(), length, nullptr,
                         result.values.mutableData(), newLength, nullptr, &io, &quality, nullptr)) {
        throw Error(fmt::format("cannot resample the response: {}", error));
    }
    return result.converted(response.values.precision());
}

} // namespace faltung
