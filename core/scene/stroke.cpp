#include "core/scene/stroke.h"

#include "core/engine/picture.h"

#include <cmath>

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

/// The opacity at `depth` samples inside an outline.
double fade(const Stroke& stroke, double depth) {
    const double t = std::clamp((depth + 0.5) / (1 + stroke.softness * stroke.size / 2), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double dabInPicture(const Stroke& stroke, Point from, Point to, Point at) {
    const Point span{to.x - from.x, to.y - from.y};
    if (stroke.kind == Sample) {
        return at == to ? 1 : 0;
    }
    if (stroke.kind == Rectangle || stroke.kind == Ellipse) {
        const Point radius{std::abs(span.x) / 2 + 0.5, std::abs(span.y) / 2 + 0.5};
        const Point off{std::abs(at.x - from.x - span.x / 2), std::abs(at.y - from.y - span.y / 2)};
        if (stroke.kind == Rectangle) {
            return fade(stroke, lesser(radius.x - off.x, radius.y - off.y));
        }
        const double level = std::hypot(off.x / radius.x, off.y / radius.y);
        const double slope = std::hypot(off.x / radius.x / radius.x, off.y / radius.y / radius.y);
        return fade(stroke, level > 0 ? (1 - level) * level / slope : lesser(radius.x, radius.y));
    }
    const double squaredLength = span.x * span.x + span.y * span.y;
    const double t =
        squaredLength > 0
            ? std::clamp(((at.x - from.x) * span.x + (at.y - from.y) * span.y) / squaredLength, 0.0, 1.0)
            : 0;
    const Point off{at.x - from.x - t * span.x, at.y - from.y - t * span.y};
    const double distance = std::sqrt(off.x * off.x + off.y * off.y);
    return distance == 0 ? 1 : fade(stroke, stroke.size / 2 - distance);
}

/// In 1D the pointer's height is the value. A moving brush reaches only ahead, so it leaves the curve it
/// drew.
Dab dabOnCurve(const Stroke& stroke, Point from, Point to, double x) {
    if (stroke.kind == Sample) {
        return {x == to.x ? 1.0 : 0.0, to.y};
    }
    const double outside = greater(lesser(from.x, to.x) - x, x - greater(from.x, to.x));
    const double t = from.x == to.x ? 1 : (x - from.x) / (to.x - from.x);
    if (stroke.kind == Rectangle) {
        return {fade(stroke, 0.5 - outside), to.y};
    }
    if (stroke.kind == Ellipse) {
        return {outside <= 0 ? 1.0 : 0.0, 2 * to.y * std::sqrt(greater(t * (1 - t), 0.0))};
    }
    const double reach = stroke.kind == Brush && t >= 0 ? fade(stroke, stroke.size / 2 - outside) : 0;
    return {outside <= 0 ? 1 : reach, std::lerp(from.y, to.y, std::clamp(t, 0.0, 1.0))};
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

float& StrokePainter::opacityAt(Index row, Index column) {
    const Index run = (row << 32) + (column >> 8);
    if (run != m_lastRun) {
        m_lastRun = run;
        m_lastOpacities = m_opacities[run].data();
    }
    return m_lastOpacities[column & 255];
}

Region StrokePainter::paint(const Stroke& stroke, Field& field, const Region& clip) {
    const Extent& extent = field.extent;
    const int rowAxis = rowAxisOf(stroke.depthAxis);
    const int columnAxis = columnAxisOf(stroke.depthAxis);
    const auto dabAt = [&](Point from, Point to, const Index3& cell) {
        const Point at{double(cell[columnAxis] - m_anchor[columnAxis]),
                       double(cell[rowAxis] - m_anchor[rowAxis])};
        if (extent.rank == 1) {
            return dabOnCurve(stroke, from, to, at.x);
        }
        Dab dab{dabInPicture(stroke, from, to, at), stroke.value};
        if (stroke.kind == Brush && dab.opacity > 0) {
            // Where segments overlap the stroke is as opaque as the strongest, so a slow hand paints no
            // darker.
            float& before = opacityAt(cell[rowAxis], cell[columnAxis]);
            const auto now = static_cast<float>(dab.opacity);
            dab.opacity = now > before ? (now - before) / (1 - before) : 0;
            before = greater(before, now);
        }
        return dab;
    };

    Region touched;
    const std::size_t count = stroke.points.size();
    for (std::size_t i = isPath(stroke) || count == 0 ? m_paintedPoints : count - 1; i < count; ++i) {
        const Point to = stroke.points[i];
        const Point from = stroke.kind == Sample || i == 0 ? to : stroke.points[i - 1];
        const Region box = overlap(boundsOf(stroke, extent, from, to), clip);
        if (box.isEmpty()) {
            continue;
        }
        touched = united(touched, box);
        withScalar(field.values.precision(), [&]<class T>(T) {
            T* frame = field.values.mutableValues<T>().data() + stroke.frame * extent.valuesPerFrame();
            for (Index row = 0; row < box.size[0] * box.size[1]; ++row) {
                Index3 cell = box.first + box.size.positionOf(row * box.size[2]);
                for (; cell[2] < box.first[2] + box.size[2]; ++cell[2]) {
                    if (const Dab dab = dabAt(from, to, cell); dab.opacity > 0) {
                        blend(frame + extent.size.offsetOf(cell) * extent.channels, stroke, extent.channels,
                              dab);
                    }
                }
            }
        });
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
