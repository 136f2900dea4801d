#include "ui/instruments/chart/observation.h"

#include "ui/kit/look/colour_map.h"
#include "ui/kit/look/theme.h"
#include "ui/kit/number_text.h"

#include <QObject>

#include <cmath>

namespace faltung {

namespace {

constexpr Index mostStems = 72;
constexpr Index mostColumns = 1200;
constexpr Index longestSide = 640;

} // namespace

Series seriesOf(const QString& name, int colour, const Field& curve, Index channel, Index first) {
    const Index length = curve.extent.size[2];
    const Index stride = divideUp(length, mostColumns);
    Series series{name, colour, length <= mostStems ? Series::Style::Stems : Series::Style::Line};
    for (Index begin = 0; begin < length; begin += stride) {
        double low = NAN;
        double high = NAN;
        for (Index i = begin; i < std::min(begin + stride, length); ++i) {
            if (const double value = curve.values.at(i * curve.extent.channels + channel);
                std::isfinite(value)) {
                low = value > low ? low : value;
                high = value < high ? high : value;
            }
        }
        series.points << QPointF(double(first + begin), low);
        if (stride > 1) {
            series.points << QPointF(double(first + begin), high);
        }
    }
    return series;
}

Field thumbnailOf(const Field& field, Index slice, Index channel) {
    const Index3& size = field.extent.size;
    const Index stride = divideUp(std::max(size[1], size[2]), longestSide);
    const bool isColour = channel < 0 && (field.extent.channels == 3 || field.extent.channels == 4);
    const Extent extent =
        Extent::of({divideUp(size[1], stride), divideUp(size[2], stride)}, isColour ? 3 : 1);
    Field thumbnail = Field::zeros(extent, Precision::Float64);
    double* value = thumbnail.values.mutableValues<double>().data();
    const Index firstChannel = std::clamp<Index>(channel, 0, field.extent.channels - 1);
    for (Index row = 0; row < size[1]; row += stride) {
        for (Index column = 0; column < size[2]; column += stride) {
            for (Index i = 0; i < extent.channels; ++i) {
                *value++ =
                    field.at({{std::clamp<Index>(slice, 0, size[0] - 1), row, column}}, firstChannel + i);
            }
        }
    }
    return thumbnail;
}

std::pair<double, double> rangeOf(const Field& field) {
    double low = INFINITY;
    double high = -INFINITY;
    for (Index i = 0; i < field.values.size(); ++i) {
        if (const double value = field.values.at(i); std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    return low <= high ? std::pair(low, high) : std::pair(0.0, 0.0);
}

Panel picturePanel(const QString& title, const Field& thumbnail,
                   std::optional<std::pair<double, double>> range) {
    auto [low, high] = range ? *range : rangeOf(thumbnail);
    const bool isColour = thumbnail.extent.channels == 3;
    const bool isSigned = !isColour && -low > 0.1 * high;
    high = isSigned ? std::max(-low, high) : high;
    low = isSigned ? -high : std::min(low, 0.0);
    const auto levelOf = [&, from = low, span = high - low](double value) {
        return span > 0 ? static_cast<int>(std::clamp((value - from) / span, 0.0, 1.0) * 255) : 0;
    };
    const QImage& strip = colourMap(isSigned ? "Balance" : "Grey").strip;
    const QRgb gap = Theme::dark().gap.rgb();
    const Index3& size = thumbnail.extent.size;
    const QString scale = isColour || high <= low
                              ? QString()
                              : QObject::tr("  (%1 to %2)").arg(numberText(low, 2), numberText(high, 2));
    Panel panel{.title = title + scale, .picture = QImage(int(size[2]), int(size[1]), QImage::Format_RGB32)};
    auto* pixels = reinterpret_cast<QRgb*>(panel.picture.bits());
    const std::span<const double> values = thumbnail.values.values<double>();
    for (Index i = 0; i < size.volume(); ++i) {
        const std::span<const double> cell = values.subspan(i * thumbnail.extent.channels, isColour ? 3 : 1);
        pixels[i] = !std::ranges::all_of(cell, [](double value) { return std::isfinite(value); }) ? gap
                    : isColour ? qRgb(levelOf(cell[0]), levelOf(cell[1]), levelOf(cell[2]))
                               : strip.pixel(levelOf(cell[0]), 0);
    }
    if (!isColour && size.volume() <= 121) {
        panel.numbers = thumbnail.values.toVector();
    }
    return panel;
}

} // namespace faltung
