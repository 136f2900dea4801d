#include "core/scene/stroke.h"

#include "core/base/parallel.h"
#include "core/engine/picture.h"

#include <cmath>
#include <utility>

namespace faltung {

namespace {

using Point = Stroke::Point;
using enum Stroke::Kind;

struct Dab {
    double opacity;
    double value;
};

bool isPath(const Stroke& stroke) {
    return stroke.kind == Brush || stroke.kind == Sample;
}

/// One step of a stroke, with what is the same for all its cells worked out once.
class Segment {
public:
    Segment(const Stroke& stroke, Point from, Point to)
        : m_kind(stroke.kind), m_from(from), m_to(to), m_span{to.x - from.x, to.y - from.y},
          m_radius(stroke.size / 2), m_perFade(1 / (1 + stroke.softness * m_radius)),
          m_perWidth(from.x == to.x ? 0 : 1 / m_span.x),
          m_perSquaredLength(from == to ? 0 : 1 / (m_span.x * m_span.x + m_span.y * m_span.y)) {}

    double opacityInPicture(Point at) const {
        if (m_kind == Sample) {
            return at == m_to ? 1 : 0;
        }
        if (m_kind == Rectangle || m_kind == Ellipse) {
            return opacityOfShape(at);
        }
        const Point fromStart{at.x - m_from.x, at.y - m_from.y};
        const double t =
            std::clamp((fromStart.x * m_span.x + fromStart.y * m_span.y) * m_perSquaredLength, 0.0, 1.0);
        const Point off{fromStart.x - t * m_span.x, fromStart.y - t * m_span.y};
        const double squared = off.x * off.x + off.y * off.y;
        if (squared >= (m_radius + 0.5) * (m_radius + 0.5)) {
            return 0;
        }
        return squared < 1e-12 ? 1 : fade(m_radius - std::sqrt(squared));
    }

    /// In 1D the pointer's height is the value. A moving brush reaches only ahead, so it leaves the curve it
    /// drew.
    Dab dabOnCurve(double x) const {
        if (m_kind == Sample) {
            return {x == m_to.x ? 1.0 : 0.0, m_to.y};
        }
        const double outside = greater(lesser(m_from.x, m_to.x) - x, x - greater(m_from.x, m_to.x));
        const double t = m_perWidth == 0 ? 1 : (x - m_from.x) * m_perWidth;
        if (m_kind == Rectangle) {
            return {fade(0.5 - outside), m_to.y};
        }
        if (m_kind == Ellipse) {
            return {outside <= 0 ? 1.0 : 0.0, 2 * m_to.y * std::sqrt(greater(t * (1 - t), 0.0))};
        }
        if (outside <= 0) {
            return {1, t >= 1 ? m_to.y : m_from.y + t * m_span.y};
        }
        return {m_kind == Brush && t >= 0 ? fade(m_radius - outside) : 0, m_to.y};
    }

private:
    /// The opacity at `depth` samples inside an outline.
    double fade(double depth) const {
        const double t = std::clamp((depth + 0.5) * m_perFade, 0.0, 1.0);
        return t * t * (3 - 2 * t);
    }

    double opacityOfShape(Point at) const {
        const Point radius{std::abs(m_span.x) / 2 + 0.5, std::abs(m_span.y) / 2 + 0.5};
        const Point off{std::abs(at.x - m_from.x - m_span.x / 2), std::abs(at.y - m_from.y - m_span.y / 2)};
        if (m_kind == Rectangle) {
            return fade(lesser(radius.x - off.x, radius.y - off.y));
        }
        const auto length = [](double x, double y) { return std::sqrt(x * x + y * y); };
        const double level = length(off.x / radius.x, off.y / radius.y);
        const double slope = length(off.x / (radius.x * radius.x), off.y / (radius.y * radius.y));
        return fade(level > 0 ? (1 - level) * level / slope : lesser(radius.x, radius.y));
    }

    Stroke::Kind m_kind;
    Point m_from;
    Point m_to;
    Point m_span;
    double m_radius;
    double m_perFade;
    double m_perWidth;
    double m_perSquaredLength;
};

/// Where segments overlap, a stroke is as opaque as the strongest, so a slow hand paints no darker. Returns
/// what has to be laid over `before` to get there.
double deepen(float& before, double opacity) {
    const auto now = static_cast<float>(opacity);
    const float old = std::exchange(before, greater(before, now));
    return now > old ? (now - old) / (1 - old) : 0;
}

template <class T>
void blend(T* sample, const Stroke& stroke, Index channels, Dab dab) {
    for (Index channel = 0; channel < channels; ++channel) {
        if (stroke.channel < 0 || stroke.channel == channel) {
            T& value = sample[channel];
            const bool replaces = dab.opacity >= (isGap(value) ? 0.5 : 1);
            value = static_cast<T>(replaces ? dab.value : value + (dab.value - value) * dab.opacity);
        }
    }
}

Region overlap(const Region& a, const Region& b) {
    Region shifted = clipped({a.first + Index3{{-b.first[0], -b.first[1], -b.first[2]}}, a.size}, b.size);
    shifted.first = shifted.first + b.first;
    return shifted;
}

} // namespace

bool Stroke::continues(const Stroke& earlier) const {
    Stroke shortened = *this;
    shortened.points.resize(lesser(points.size(), earlier.points.size()));
    return isPath(*this) && shortened == earlier;
}

Index3 middleOf(const Index3& size) {
    return {{(size[0] - 1) / 2, (size[1] - 1) / 2, (size[2] - 1) / 2}};
}

Region StrokePainter::boundsOf(const Stroke& stroke, const Extent& extent, Point from, Point to) const {
    if (stroke.rank != extent.rank || stroke.frame >= extent.frames) {
        return {};
    }
    Region box{m_anchor, {{1, 1, 1}}};
    const auto span = [&](int axis, double a, double b) {
        const double reach = stroke.kind == Sample ? 0 : stroke.size / 2 + 1;
        const auto cell = [&](double place) {
            return static_cast<Index>(std::clamp(place, -1e15, 1e15)) + m_anchor[axis];
        };
        box.first[axis] = cell(std::floor(lesser(a, b) - reach));
        box.size[axis] = cell(std::ceil(greater(a, b) + reach)) + 1 - box.first[axis];
    };
    span(columnAxisOf(stroke.depthAxis), from.x, to.x);
    if (extent.rank > 1) {
        span(rowAxisOf(stroke.depthAxis), from.y, to.y);
    }
    box.first[stroke.depthAxis] += stroke.slice;
    return clipped(box, extent.size);
}

Region StrokePainter::bounds(const Stroke& stroke, const Extent& extent) const {
    Point low{INFINITY, INFINITY};
    Point high{-INFINITY, -INFINITY};
    for (const Point& point : stroke.points) {
        low = {lesser(low.x, point.x), lesser(low.y, point.y)};
        high = {greater(high.x, point.x), greater(high.y, point.y)};
    }
    return stroke.points.empty() ? Region{} : boundsOf(stroke, extent, low, high);
}

template <class T>
void StrokePainter::paintBox(const Stroke& stroke, Point from, Point to, const Region& box, Field& field) {
    const Segment segment(stroke, from, to);
    const Extent extent = field.extent;
    const int rowAxis = rowAxisOf(stroke.depthAxis);
    const int columnAxis = columnAxisOf(stroke.depthAxis);
    const Index step = extent.channels * (columnAxis == 2 ? 1 : extent.size[2]);
    T* frame = field.values.mutableValues<T>().data() + stroke.frame * extent.valuesPerFrame();
    const auto paintRun = [&](Index row, Index begin, Index end) {
        Index3 cell = box.first;
        cell[rowAxis] = row;
        cell[columnAxis] = begin;
        T* sample = frame + extent.size.offsetOf(cell) * extent.channels;
        float* opacities =
            extent.rank > 1 && stroke.kind == Brush ? m_opacities[row][begin / runLength].data() : nullptr;
        for (Index column = begin; column < end; ++column, sample += step) {
            const Point at{double(column - m_anchor[columnAxis]), double(row - m_anchor[rowAxis])};
            Dab dab =
                extent.rank == 1 ? segment.dabOnCurve(at.x) : Dab{segment.opacityInPicture(at), stroke.value};
            if (opacities != nullptr) {
                dab.opacity = deepen(opacities[column % runLength], dab.opacity);
            }
            if (dab.opacity > 0) {
                blend(sample, stroke, extent.channels, dab);
            }
        }
    };

    constexpr Index grain = 1 << 13;
    const Index first = box.first[columnAxis];
    const Index last = first + box.size[columnAxis];
    if (extent.rank == 1) {
        parallelFor(last - first, grain,
                    [&](Index begin, Index end) { paintRun(0, first + begin, first + end); });
        return;
    }
    m_opacities.resize(stroke.kind == Brush ? extent.size[rowAxis] : 0);
    parallelFor(box.size[rowAxis], divideUp(grain, last - first), [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row) {
            for (Index run = first / runLength * runLength; run < last; run += runLength) {
                paintRun(box.first[rowAxis] + row, greater(run, first), lesser(run + runLength, last));
            }
        }
    });
}

Region StrokePainter::paint(const Stroke& stroke, Field& field, const Region& clip) {
    Region touched;
    const std::size_t count = stroke.points.size();
    for (std::size_t i = isPath(stroke) || count == 0 ? m_paintedPoints : count - 1; i < count; ++i) {
        const Point to = stroke.points[i];
        const Point from = stroke.kind == Sample || i == 0 ? to : stroke.points[i - 1];
        if (const Region box = overlap(boundsOf(stroke, field.extent, from, to), clip); !box.isEmpty()) {
            withScalar(field.values.precision(),
                       [&]<class T>(T) { paintBox<T>(stroke, from, to, box, field); });
            touched = united(touched, box);
        }
    }
    m_paintedPoints = count;
    return touched;
}

Field moved(const Field& field, Stroke::Kind kind) {
    const Index3 size = field.extent.size;
    if (kind == Transpose && field.extent.rank == 1) {
        return field;
    }
    const Extent extent =
        field.extent.resized(kind == Transpose ? Index3{{size[0], size[2], size[1]}} : size);
    std::vector<double> values;
    values.reserve(field.values.size());
    for (Index i = 0; i < size.volume(); ++i) {
        Index3 from = extent.size.positionOf(i);
        if (kind == Transpose) {
            std::swap(from[1], from[2]);
        } else {
            const int axis = kind == FlipRows ? 1 : 2;
            from[axis] = size[axis] - 1 - from[axis];
        }
        for (Index channel = 0; channel < extent.channels; ++channel) {
            values.push_back(field.at(from, channel));
        }
    }
    return {Array::of(extent.shape(), values, field.values.precision()), extent};
}

} // namespace faltung
