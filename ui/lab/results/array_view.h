#pragma once

#include "core/array/array.h"

#include <QWidget>

#include <complex>
#include <functional>
#include <optional>

namespace faltung {

/// One plane of a replay's result: a table of numbers where they fit, and otherwise a picture or a curve.
class ArrayView : public QWidget {
    Q_OBJECT

public:
    struct Plane {
        Index rows = 0;
        Index columns = 0;
        bool isComplex = false;
        /// By row-major position. None where the value is undefined.
        std::function<std::optional<std::complex<double>>(Index)> at;
        /// The magnitude that gets the strongest colour.
        double peak = 1;
        /// Magnitudes up to this are shown as 0.
        double noise = 0;
        /// Colours anything that is not 0 as a fault.
        bool isDifference = false;
    };

    explicit ArrayView(const QString& title, QWidget* parent = nullptr);

    /// A plane with no rows shows `emptyText`.
    void setPlane(Plane plane, const QString& emptyText = {});
    void setHighlight(Index position);

    /// Such as "1.5-2i", "NaN" or "undefined".
    QString textAt(Index position) const;

signals:
    /// By the mouse or the arrow keys; with -1 when they leave.
    void hovered(Index position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// How the plane's elements are laid out on the screen. A short single row is wrapped, to make room for
    /// numbers.
    struct Grid {
        Index rows;
        Index columns;
        QRectF area;
    };

    Grid grid() const;
    bool isCurve() const;
    QColor colourOf(const std::optional<std::complex<double>>& value) const;
    std::optional<std::complex<double>> worstIn(const Region& block) const;
    void paintTable(QPainter& painter, const Grid& grid) const;
    void paintPicture(QPainter& painter, const Grid& grid);
    void paintCurve(QPainter& painter, const QRectF& area) const;

    QString m_title;
    QString m_emptyText;
    Plane m_plane;
    QImage m_picture;
    Index m_highlight = -1;
};

} // namespace faltung
