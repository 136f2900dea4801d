#include "ui/lab/results/array_view.h"

#include "ui/kit/look/theme.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>

namespace faltung {
namespace {

using Value = std::optional<std::complex<double>>;

constexpr Index longestWrappedRow = 48;
const QColor nanColour{0xd5, 0x9b, 0xf0};
const QColor undefinedColour{0x70, 0x74, 0x7c};

bool isNan(const std::complex<double>& value) {
    return std::isnan(value.real()) || std::isnan(value.imag());
}

QColor blend(const QColor& from, const QColor& to, double part) {
    const auto mix = [&](int a, int b) {
        return static_cast<int>(std::lround(std::lerp(a, b, std::clamp(part, 0.0, 1.0))));
    };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QString numberText(double number, double noise, int digits) {
    return QString::number(std::abs(number) <= noise ? 0 : number, 'g', digits);
}

QString complexText(const std::complex<double>& value, double noise, int digits, const QString& separator) {
    return numberText(value.real(), noise, digits) + separator + (value.imag() < -noise ? "" : "+") +
           numberText(value.imag(), noise, digits) + "i";
}

} // namespace

ArrayView::ArrayView(const QString& title, QWidget* parent) : QWidget(parent), m_title(title) {
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setAccessibleDescription(tr("The arrow keys move from value to value."));
    setMinimumSize(90, 80);
    setAccessibleName(title);
    setObjectName(title);
    connect(this, &ArrayView::hovered, this, &ArrayView::setHighlight);
}

void ArrayView::setPlane(Plane plane, const QString& emptyText) {
    m_plane = std::move(plane);
    m_emptyText = emptyText;
    m_picture = {};
    m_highlight = -1;
    update();
}

void ArrayView::setHighlight(Index position) {
    m_highlight = position;
    update();
}

QString ArrayView::textAt(Index position) const {
    if (position >= m_plane.rows * m_plane.columns) {
        return tr("not known");
    }
    const Value value = m_plane.at(position);
    if (!value || isNan(*value)) {
        return value ? "NaN" : tr("undefined");
    }
    return m_plane.isComplex ? complexText(*value, m_plane.noise, 5, {})
                             : numberText(value->real(), m_plane.noise, 6);
}

bool ArrayView::isCurve() const {
    return m_plane.rows == 1 && m_plane.columns > longestWrappedRow;
}

ArrayView::Grid ArrayView::grid() const {
    Grid grid{m_plane.rows, m_plane.columns, QRectF(rect()).adjusted(0, fontMetrics().height() + 4, 0, 0)};
    if (m_plane.rows == 1 && !isCurve()) {
        grid.columns = std::clamp<Index>(width() / (m_plane.isComplex ? 56 : 32), 1, m_plane.columns);
        grid.rows = divideUp(m_plane.columns, grid.columns);
    }
    if (!isCurve()) {
        grid.area.setHeight(std::min(grid.area.height(), 44.0 * static_cast<double>(grid.rows)));
    }
    return grid;
}

QColor ArrayView::colourOf(const Value& value) const {
    if (!value || isNan(*value)) {
        return value ? nanColour : undefinedColour;
    }
    const QColor base = blend(palette().color(QPalette::Window), Qt::gray, 0.14);
    const double magnitude = std::abs(*value);
    if (magnitude <= m_plane.noise) {
        return base;
    }
    if (m_plane.isDifference) {
        return blend(base, theme().error, 0.45 + magnitude / m_plane.peak);
    }
    // A spectrum's DC term would leave every other bin black.
    const double strength =
        m_plane.isComplex ? std::sqrt(magnitude / m_plane.peak) : magnitude / m_plane.peak;
    return blend(
        base, !m_plane.isComplex && value->real() < 0 ? QColor(0xd9, 0x82, 0x2b) : QColor(0x3d, 0x8f, 0xe0),
        strength);
}

Value ArrayView::worstIn(const Region& block) const {
    constexpr Index mostSamplesPerSide = 4;
    const Index mostPerRow = block.size[1] == 1 ? 1024 : mostSamplesPerSide;
    std::complex<double> worst;
    for (Index y = 0; y < block.size[1]; y += divideUp(block.size[1], mostSamplesPerSide)) {
        for (Index x = 0; x < block.size[2]; x += divideUp(block.size[2], mostPerRow)) {
            const Value value = m_plane.at((block.first[1] + y) * m_plane.columns + block.first[2] + x);
            if (!value || isNan(*value)) {
                return value;
            }
            worst = std::norm(*value) > std::norm(worst) ? *value : worst;
        }
    }
    return worst;
}

void ArrayView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().color(hasFocus() ? QPalette::Highlight : QPalette::PlaceholderText));
    const QString title = m_highlight < 0 ? m_title : m_title + ": " + textAt(m_highlight);
    painter.drawText(rect(), Qt::AlignTop, fontMetrics().elidedText(title, Qt::ElideRight, width()));
    if (m_plane.rows == 0) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
        return;
    }
    const Grid cells = grid();
    const QSizeF cell(cells.area.width() / static_cast<double>(cells.columns),
                      cells.area.height() / static_cast<double>(cells.rows));
    if (isCurve()) {
        paintCurve(painter, cells.area);
        painter.drawText(rect(), Qt::AlignTop | Qt::AlignRight,
                         QString(m_plane.isComplex ? "0 to %1" : "±%1").arg(m_plane.peak, 0, 'g', 3));
    } else if (cell.width() >= 22 && cell.height() >= (m_plane.isComplex ? 22 : 12)) {
        paintTable(painter, cells);
    } else {
        paintPicture(painter, cells);
    }
    if (m_highlight >= 0 && m_highlight < m_plane.rows * m_plane.columns) {
        const auto [row, column] = std::div(m_highlight, cells.columns);
        painter.setPen(QPen(palette().color(QPalette::WindowText), 1.5));
        painter.drawRect(QRectF(cells.area.topLeft() + QPointF(static_cast<double>(column) * cell.width(),
                                                               static_cast<double>(row) * cell.height()),
                                cell));
    }
}

void ArrayView::paintTable(QPainter& painter, const Grid& grid) const {
    const double width = grid.area.width() / static_cast<double>(grid.columns);
    const double height = grid.area.height() / static_cast<double>(grid.rows);
    QFont small = font();
    small.setPixelSize(width < 36 ? 9 : 11);
    painter.setFont(small);
    const int digits = width < (m_plane.isComplex ? 52 : 44) ? 3 : 4;
    const auto corner = [&](Index row, Index column) {
        return (grid.area.topLeft() +
                QPointF(static_cast<double>(column) * width, static_cast<double>(row) * height))
            .toPoint();
    };
    for (Index position = 0; position < m_plane.rows * m_plane.columns; ++position) {
        const auto [row, column] = std::div(position, grid.columns);
        const QRect box(corner(row, column), corner(row + 1, column + 1) - QPoint(2, 2));
        const Value value = m_plane.at(position);
        const QColor fill = colourOf(value);
        painter.fillRect(box, fill);
        painter.setPen(fill.lightness() > 150 ? Qt::black : Qt::white);
        if (!value) {
            painter.fillRect(box, QBrush(fill.darker(), Qt::FDiagPattern));
        }
        painter.drawText(box, Qt::AlignCenter,
                         !value              ? "?"
                         : isNan(*value)     ? "NaN"
                         : m_plane.isComplex ? complexText(*value, m_plane.noise, digits, "\n")
                                             : numberText(value->real(), m_plane.noise, digits));
    }
}

void ArrayView::paintPicture(QPainter& painter, const Grid& grid) {
    const Index blockRows = divideUp(m_plane.rows, 256);
    const Index blockColumns = divideUp(m_plane.columns, 256);
    if (m_picture.isNull()) {
        m_picture = QImage(static_cast<int>(divideUp(m_plane.columns, blockColumns)),
                           static_cast<int>(divideUp(m_plane.rows, blockRows)), QImage::Format_RGB32);
        for (int y = 0; y < m_picture.height(); ++y) {
            for (int x = 0; x < m_picture.width(); ++x) {
                const Region block{{{0, y * blockRows, x * blockColumns}}, {{1, blockRows, blockColumns}}};
                m_picture.setPixel(
                    x, y, colourOf(worstIn(clipped(block, {{1, m_plane.rows, m_plane.columns}}))).rgb());
            }
        }
    }
    painter.drawImage(grid.area, m_picture);
}

void ArrayView::paintCurve(QPainter& painter, const QRectF& area) const {
    painter.fillRect(area, colourOf(0));
    const double zero = m_plane.isComplex ? area.bottom() : area.center().y();
    const auto pixels = static_cast<Index>(area.width());
    for (Index x = 0; x < pixels; ++x) {
        const Index first = x * m_plane.columns / pixels;
        const Value value = worstIn(
            {{{0, 0, first}}, {{1, 1, std::max<Index>((x + 1) * m_plane.columns / pixels - first, 1)}}});
        QRectF bar(area.left() + static_cast<double>(x), area.top(), 1, area.height());
        if (value && !isNan(*value)) {
            const double level =
                std::clamp((m_plane.isComplex ? std::abs(*value) : value->real()) / m_plane.peak, -1.0, 1.0);
            bar.setTop(zero - 0.95 * level * (zero - area.top()));
            bar.setBottom(zero);
        }
        painter.fillRect(bar.normalized(), colourOf(value));
        if (!value) {
            painter.fillRect(bar, QBrush(undefinedColour.darker(), Qt::FDiagPattern));
        }
    }
}

void ArrayView::mouseMoveEvent(QMouseEvent* event) {
    const Grid cells = m_plane.rows > 0 ? grid() : Grid{};
    Index position = -1;
    if (cells.area.contains(event->position())) {
        const QPointF at = event->position() - cells.area.topLeft();
        position = static_cast<Index>(at.y() / cells.area.height() * static_cast<double>(cells.rows)) *
                       cells.columns +
                   static_cast<Index>(at.x() / cells.area.width() * static_cast<double>(cells.columns));
    }
    emit hovered(position < m_plane.rows * m_plane.columns ? position : -1);
}

void ArrayView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        m_picture = {};
    }
}

void ArrayView::keyPressEvent(QKeyEvent* event) {
    const Index count = m_plane.rows * m_plane.columns;
    const Index row = count > 0 ? grid().columns : 0;
    const std::map<int, Index> steps{{Qt::Key_Left, -1},  {Qt::Key_Right, 1},     {Qt::Key_Up, -row},
                                     {Qt::Key_Down, row}, {Qt::Key_Home, -count}, {Qt::Key_End, count}};
    if (count == 0 || !steps.contains(event->key())) {
        event->ignore();
        return;
    }
    emit hovered(std::clamp<Index>(m_highlight + steps.at(event->key()), 0, count - 1));
}

void ArrayView::focusInEvent(QFocusEvent* /*event*/) {
    emit hovered(m_plane.rows > 0 ? std::max<Index>(m_highlight, 0) : -1);
}

void ArrayView::focusOutEvent(QFocusEvent* /*event*/) {
    emit hovered(-1);
}

void ArrayView::leaveEvent(QEvent* /*event*/) {
    emit hovered(-1);
}

} // namespace faltung
