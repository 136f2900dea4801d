#include "ui/lab/map/map_canvas.h"

#include "ui/kit/look/theme.h"

#include <QKeyEvent>

#include <cmath>

namespace faltung {
namespace {

constexpr int margin = 10;
/// Up to this width a whole buffer is fitted into view; beyond it, the close-up shows a part.
constexpr double narrowestFittedCell = 15;
constexpr double usualCell = 24;
constexpr double widestCell = 56;

int laneHeight() {
    return qRound(68 * theme().magnification);
}

Index smallestElement(const std::vector<layout::Lane>& lanes, int buffer) {
    Index bytes = 16;
    for (const layout::Lane& lane : lanes) {
        bytes = lane.access.buffer == buffer ? std::min(bytes, lane.access.element.bytes()) : bytes;
    }
    return bytes;
}

} // namespace

MapCanvas::MapCanvas(const LabDocument& document, QWidget* parent) : QWidget(parent), m_document(document) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Memory map"));
    setAccessibleDescription(
        tr("The arrow keys move from cell to cell and from step to step. Plus and minus zoom."));
    connect(&document, &LabDocument::changed, this, &MapCanvas::followDocument);
    connect(&document, &LabDocument::replaced, this, [this] {
        m_place.reset();
        resetZoom();
        emit placeChanged();
    });
    followDocument();
}

void MapCanvas::followDocument() {
    if (m_place && m_place->lane >= std::ssize(lanes())) {
        m_place.reset();
    }
    setMinimumHeight(static_cast<int>(lanes().size()) * laneHeight());
    update();
    emit placeChanged();
}

QRectF MapCanvas::overviewBox(int lane) const {
    return {margin, lane * laneHeight() + 21 * theme().magnification, width() - 2.0 * margin, 7};
}

QRectF MapCanvas::closeUpBox(int lane) const {
    return {margin, lane * laneHeight() + 32 * theme().magnification, width() - 2.0 * margin,
            28 * theme().magnification};
}

MapCanvas::Range MapCanvas::overviewRange(int buffer) const {
    return {0,
            static_cast<double>(m_document.map().extentBytes(buffer)) / std::max(closeUpBox(0).width(), 1.0)};
}

MapCanvas::Range MapCanvas::closeUpRange(int buffer) const {
    const auto element = static_cast<double>(smallestElement(lanes(), buffer));
    const double whole = overviewRange(buffer).bytesPerPixel;
    Range range{0, whole <= element / narrowestFittedCell ? whole
                                                          : element / (usualCell * theme().magnification)};
    if (const auto chosen = m_closeUps.find(buffer); chosen != m_closeUps.end()) {
        range = chosen->second;
    }
    range.bytesPerPixel = std::max(std::min(range.bytesPerPixel, whole), element / widestCell);
    range.firstByte =
        std::max(std::min(range.firstByte, (whole - range.bytesPerPixel) * closeUpBox(0).width()), 0.0);
    return range;
}

void MapCanvas::setCloseUp(int buffer, Range range) {
    m_closeUps[buffer] = range;
    update();
}

void MapCanvas::centreOn(int buffer, double byte) {
    const double scale = closeUpRange(buffer).bytesPerPixel;
    setCloseUp(buffer, {byte - scale * closeUpBox(0).width() / 2, scale});
}

void MapCanvas::zoomAbout(int buffer, double factor, double x) {
    const Range old = closeUpRange(buffer);
    setCloseUp(buffer, {old.firstByte, old.bytesPerPixel / factor});
    const double scale = closeUpRange(buffer).bytesPerPixel;
    setCloseUp(buffer, {old.firstByte + (x - margin) * (old.bytesPerPixel - scale), scale});
}

void MapCanvas::zoom(double factor) {
    for (int buffer = 0; buffer < std::ssize(m_document.map().setup().buffers); ++buffer) {
        const bool hasPlace = m_place && lanes()[m_place->lane].access.buffer == buffer;
        zoomAbout(buffer, factor,
                  hasPlace ? std::clamp<double>(boxOf(*m_place).center().x(), 0, width()) : margin);
    }
}

void MapCanvas::resetZoom() {
    m_closeUps.clear();
    update();
}

int MapCanvas::laneAt(double y) const {
    const int lane = static_cast<int>(std::floor(y / laneHeight()));
    return lane < std::ssize(lanes()) ? lane : -1;
}

int MapCanvas::laneOf(const layout::Mark& mark) const {
    int best = -1;
    for (int lane = 0; lane < std::ssize(lanes()); ++lane) {
        const layout::Access& access = lanes()[lane].access;
        if (access.step == mark.step && access.buffer == mark.buffer &&
            (best < 0 ||
             (mark.endByte > lanes()[best].access.endByte() && access.endByte() >= mark.endByte))) {
            best = lane;
        }
    }
    return best;
}

MapPlace MapCanvas::placeAt(int lane, double byte) const {
    const layout::Access& access = lanes()[lane].access;
    return {lane, static_cast<Index>(std::floor((byte - static_cast<double>(access.offsetBytes)) /
                                                static_cast<double>(access.element.bytes())))};
}

QRectF MapCanvas::boxOf(const MapPlace& place) const {
    const layout::Access& access = lanes()[place.lane].access;
    const Range range = closeUpRange(access.buffer);
    const auto byte = static_cast<double>(access.offsetBytes + place.offset * access.element.bytes());
    QRectF box = closeUpBox(place.lane);
    box.moveLeft(margin + (byte - range.firstByte) / range.bytesPerPixel);
    box.setWidth(static_cast<double>(access.element.bytes()) / range.bytesPerPixel);
    return box;
}

void MapCanvas::setPlace(const MapPlace& place) {
    if (m_place != place) {
        m_place = place;
        update();
        emit placeChanged();
    }
}

void MapCanvas::reveal(const MapPlace& place) {
    const layout::Access& access = lanes()[place.lane].access;
    if (!closeUpBox(place.lane).adjusted(-1, -1, 1, 1).contains(boxOf(place))) {
        centreOn(access.buffer,
                 static_cast<double>(access.offsetBytes + place.offset * access.element.bytes()));
    }
    setPlace(place);
    emit wantsVisible({0, place.lane * laneHeight(), width(), laneHeight()});
}

void MapCanvas::reveal(const layout::Mark& mark) {
    if (const int lane = laneOf(mark); lane >= 0) {
        reveal(placeAt(lane, static_cast<double>(mark.firstByte)));
    }
}

void MapCanvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange) {
        followDocument();
    }
}

void MapCanvas::focusInEvent(QFocusEvent* event) {
    if (!m_place && !lanes().empty() && event->reason() != Qt::MouseFocusReason) {
        reveal(MapPlace{});
    }
}

void MapCanvas::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    m_lastX = m_pressed.x();
    mouseMoveEvent(event);
}

void MapCanvas::mouseMoveEvent(QMouseEvent* event) {
    const bool isDragging = event->buttons().testFlag(Qt::LeftButton);
    const QPointF at(std::clamp(event->position().x(), 1.0 * margin, width() - margin - 1.0),
                     isDragging ? m_pressed.y() : event->position().y());
    const int lane = laneAt(at.y());
    if (lane < 0) {
        return;
    }
    const int buffer = lanes()[lane].access.buffer;
    const bool isOnOverview = at.y() < closeUpBox(lane).top() - 1;
    setCursor(isOnOverview ? Qt::PointingHandCursor : Qt::CrossCursor);
    if (isOnOverview) {
        if (isDragging) {
            centreOn(buffer, (at.x() - margin) * overviewRange(buffer).bytesPerPixel);
        }
        return;
    }
    Range range = closeUpRange(buffer);
    if (isDragging) {
        range.firstByte -=
            (event->position().x() - std::exchange(m_lastX, event->position().x())) * range.bytesPerPixel;
        setCloseUp(buffer, range);
    } else {
        setPlace(placeAt(lane, range.firstByte + (at.x() - margin) * range.bytesPerPixel));
    }
}

void MapCanvas::wheelEvent(QWheelEvent* event) {
    const int lane = laneAt(event->position().y());
    const QPoint turn = event->angleDelta();
    const int sideways = event->modifiers().testFlag(Qt::ShiftModifier) ? turn.x() + turn.y() : turn.x();
    if (lane >= 0 && event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAbout(lanes()[lane].access.buffer, std::exp2(turn.y() / 120.0), event->position().x());
    } else if (lane >= 0 && sideways != 0) {
        const Range range = closeUpRange(lanes()[lane].access.buffer);
        setCloseUp(lanes()[lane].access.buffer,
                   {range.firstByte - sideways * range.bytesPerPixel, range.bytesPerPixel});
    } else {
        event->ignore();
    }
}

void MapCanvas::keyPressEvent(QKeyEvent* event) {
    if (lanes().empty()) {
        event->ignore();
        return;
    }
    const MapPlace from = m_place.value_or(MapPlace{});
    const layout::Access& access = lanes()[from.lane].access;
    const Index last = layout::spanOf(access.lattice) - 1;
    const auto changeLane = [&](int by) {
        reveal(placeAt(std::clamp<int>(from.lane + by, 0, static_cast<int>(lanes().size()) - 1),
                       static_cast<double>(access.offsetBytes + from.offset * access.element.bytes())));
    };
    switch (event->key()) {
    case Qt::Key_Left:
        return reveal(MapPlace{from.lane, std::max<Index>(from.offset - 1, 0)});
    case Qt::Key_Right:
        return reveal(MapPlace{from.lane, from.offset + 1});
    case Qt::Key_Home:
        return reveal(MapPlace{from.lane, 0});
    case Qt::Key_End:
        return reveal(MapPlace{from.lane, last});
    case Qt::Key_Up:
        return changeLane(-1);
    case Qt::Key_Down:
        return changeLane(1);
    case Qt::Key_Plus:
        return zoom(2);
    case Qt::Key_Minus:
        return zoom(0.5);
    default:
        event->ignore();
    }
}

} // namespace faltung
