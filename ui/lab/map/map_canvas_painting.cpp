#include "core/layout/model/words.h"
#include "ui/kit/look/theme.h"
#include "ui/lab/map/cell_painter.h"
#include "ui/lab/map/map_canvas.h"

#include <QPaintEvent>

#include <cmath>

namespace faltung {
namespace {

/// Narrower cells are sampled, one for each slice of this width.
constexpr double narrowestSlice = 2;

QRectF clippedSpan(const QRectF& box, double left, double right) {
    return {QPointF(std::clamp(left, box.left(), box.right()), box.top()),
            QPointF(std::clamp(right, box.left(), box.right()), box.bottom())};
}

} // namespace

void MapCanvas::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    if (lanes().empty()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter, tr("Add an exec step, paste code or open an example."));
        return;
    }
    painter.setOpacity(m_document.problem().isEmpty() ? 1 : 0.3);
    for (int lane = laneAt(event->rect().top()); lane >= 0 && lane < std::ssize(lanes()); ++lane) {
        if (overviewBox(lane).top() - 24 * theme().magnification > event->rect().bottom()) {
            break;
        }
        const int buffer = lanes()[lane].access.buffer;
        const Range whole = overviewRange(buffer);
        const Range closeUp = closeUpRange(buffer);
        const QRectF overview = overviewBox(lane);
        paintTitle(painter, lane);
        paintStrip(painter, lane, closeUpBox(lane), closeUp);
        if (closeUp.bytesPerPixel < whole.bytesPerPixel) {
            paintStrip(painter, lane, overview, whole);
            const double left = overview.left() + closeUp.firstByte / whole.bytesPerPixel;
            painter.setPen(QPen(palette().color(QPalette::WindowText), 1));
            painter.drawRect(
                QRectF(left, overview.top() - 2,
                       std::max(overview.width() * closeUp.bytesPerPixel / whole.bytesPerPixel, 2.0),
                       overview.height() + 3));
        }
        paintPlace(painter, lane);
        paintFindings(painter, lane);
    }
}

void MapCanvas::paintTitle(QPainter& painter, int lane) const {
    const layout::Access& access = lanes()[lane].access;
    const layout::Buffer& buffer = m_document.map().setup().buffers[access.buffer];
    const double height = 17 * theme().magnification;
    const QRectF line(overviewBox(lane).topLeft() - QPointF(0, height + 2),
                      QSizeF(overviewBox(lane).width(), height));
    const QString title =
        QString("%1. %2 ").arg(access.step + 1).arg(QString::fromStdString(lanes()[lane].title));
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(line, Qt::AlignVCenter, title);
    const double titleWidth = painter.fontMetrics().horizontalAdvance(title);

    const Shape& counts = access.lattice.counts;
    const std::string shape = (counts[0] > 1 ? std::to_string(counts[0]) + " signals of " : "") +
                              formatShape(layout::signalShape(access.lattice));
    const QString name = QString::fromStdString(buffer.name);
    const QString reach = buffer.bytes ? tr("to byte %1 of %2").arg(access.endByte()).arg(*buffer.bytes)
                                       : tr("to byte %1").arg(access.endByte());
    painter.setFont(font());
    painter.drawText(line.adjusted(titleWidth, 0, 0, 0), Qt::AlignVCenter, name);
    const QRectF rest = line.adjusted(titleWidth + fontMetrics().horizontalAdvance(name) + 10, 0,
                                      -fontMetrics().horizontalAdvance(reach) - 10, 0);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(
        rest, Qt::AlignVCenter,
        fontMetrics().elidedText(QString::fromStdString(shape + " " + layout::typeName(access.element)),
                                 Qt::ElideRight, static_cast<int>(rest.width())));
    if (access.endByte() > buffer.bytes.value_or(access.endByte())) {
        painter.setPen(theme().error);
    }
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, reach);
}

void MapCanvas::paintStrip(QPainter& painter, int lane, const QRectF& box, const Range& range) const {
    const layout::MemoryMap& map = m_document.map();
    const layout::Access& access = lanes()[lane].access;
    const auto xOf = [&](Index byte) {
        return box.left() + (static_cast<double>(byte) - range.firstByte) / range.bytesPerPixel;
    };
    const double right = std::min(box.right(), xOf(map.extentBytes(access.buffer)));
    const double cellWidth = static_cast<double>(access.element.bytes()) / range.bytesPerPixel;
    const double gap = cellWidth >= 8 && box.height() > 10 ? 1 : 0;

    painter.save();
    painter.setClipRect(QRectF(box.topLeft(), QPointF(right, box.bottom())));
    const bool hasRows = access.lattice.counts.size() > 2 || access.lattice.counts[0] > 1;
    const bool isSampled = cellWidth < narrowestSlice;
    const double width = isSampled ? narrowestSlice : cellWidth;
    const Index first = placeAt(lane, range.firstByte).offset;
    const double left = isSampled ? box.left() : xOf(access.offsetBytes + first * access.element.bytes());
    for (int slice = 0; left + slice * width < right && slice < box.width(); ++slice) {
        const Index offset = first + (isSampled ? static_cast<Index>(slice * width / cellWidth) : slice);
        const double from = std::round(left + slice * width);
        const double to = std::round(left + (slice + 1) * width);
        cell_painter::paintCell(painter, {from, box.top(), to - from - gap, box.height()},
                                map.cellAt(lanes()[lane], offset), hasRows);
    }
    const std::optional<Index>& allocated = map.setup().buffers[access.buffer].bytes;
    if (allocated && *allocated < map.extentBytes(access.buffer) && xOf(*allocated) <= box.right()) {
        // An overrun of a few bytes in gigabytes stays visible.
        const double end = std::min(xOf(*allocated), right - 2);
        cell_painter::paintPastEnd(painter, clippedSpan(box, end, right));
        painter.fillRect(clippedSpan(box, end - 1, end + 2), theme().error);
    }
    painter.restore();
}

void MapCanvas::paintFindings(QPainter& painter, int lane) const {
    const QRectF box = closeUpBox(lane);
    const Range range = closeUpRange(lanes()[lane].access.buffer);
    const auto xOf = [&](Index byte) {
        return box.left() + (static_cast<double>(byte) - range.firstByte) / range.bytesPerPixel;
    };
    QFont small = font();
    small.setPixelSize(9);
    small.setBold(true);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(small);
    int number = 0;
    double lastBadge = -100;
    for (const layout::Finding& finding : m_document.verdict().findings) {
        ++number;
        if (!finding.mark || finding.mark->step != lanes()[lane].access.step ||
            laneOf(*finding.mark) != lane) {
            continue;
        }
        const QColor colour = finding.severity == layout::Severity::Error ? theme().error : theme().mutedText;
        const QRectF span = clippedSpan({box.left(), box.bottom() + 2, box.width(), 2},
                                        xOf(finding.mark->firstByte), xOf(finding.mark->endByte));
        painter.fillRect(span, colour);
        // A mark that is out of view keeps its badge at that edge.
        lastBadge = std::abs(span.left() - lastBadge) < 14
                        ? lastBadge + (span.left() > box.center().x() ? -14 : 14)
                        : span.left();
        const QRectF badge(lastBadge - 6.5, box.bottom() - 5, 13, 13);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(badge);
        painter.setPen(theme().well);
        painter.drawText(badge, Qt::AlignCenter, QString::number(number));
    }
    painter.restore();
}

void MapCanvas::paintPlace(QPainter& painter, int lane) const {
    if (!m_place) {
        return;
    }
    const layout::Lane& pointed = lanes()[m_place->lane];
    const layout::Access& access = lanes()[lane].access;
    MapPlace place = *m_place;
    if (lane != place.lane) {
        // The same element, wherever this lane has it.
        const std::vector<Shape> indices = layout::indicesAt(pointed.access.lattice, place.offset);
        if (indices.empty() || access.buffer != pointed.access.buffer ||
            access.element.domain != pointed.access.element.domain ||
            !std::ranges::equal(indices[0], access.lattice.counts, std::less{})) {
            return;
        }
        place = {lane, layout::offsetOf(access.lattice, indices[0])};
    }
    const QRectF box = boxOf(place);
    if (box.intersects(closeUpBox(lane))) {
        painter.setPen(QPen(palette().color(QPalette::WindowText), 2,
                            lane == m_place->lane ? Qt::SolidLine : Qt::DotLine));
        painter.drawRect(box.adjusted(-1, -1, 0, 1));
    }
}

} // namespace faltung
