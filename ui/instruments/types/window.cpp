// A window function for the view of the signal's spectrum.

#include "ui/instruments/instrument_panel.h"
#include "ui/instruments/instrument_type.h"
#include "ui/kit/look/theme.h"

#include <QComboBox>
#include <QPainter>

#include <numbers>

namespace faltung {

namespace {

class WindowPanel final : public InstrumentPanel {
public:
    explicit WindowPanel(Session& session)
        : InstrumentPanel(session, tr("Window")),
          m_choice(addChoice(tr("Function"), {tr("none"), "Hann", "Hamming", "Blackman", "Blackman-Harris"},
                             tr("Down the list, peaks grow wider and leak less"), [&session](int index) {
                                 session.views().edit([&](ViewSettings& settings) {
                                     settings.window = static_cast<WindowFunction>(index);
                                 });
                             })) {
        addNote(
            tr("Tapers the signal for the view of X alone. The product and the result stay as they are."));
    }

    void refresh() override { m_choice->setCurrentIndex(static_cast<int>(session().settings().window)); }

    /// The taper along the columns, over the signal.
    void decorate(QPainter& painter, const Tile& tile) const override {
        if (tile.spec.stage != Stage::Signal || session().settings().window == WindowFunction::None) {
            return;
        }
        constexpr int points = 200;
        const CosineWindow window = weightsOf(session().settings().window);
        const QRectF array = tile.toCanvas(tile.placement.arrayRect());
        QPolygonF curve;
        for (int i = 0; i <= points; ++i) {
            const double fraction = double(i) / points;
            double weight = 0;
            for (int term = 0; term < 4; ++term) {
                weight += window.weights[term] * std::cos(term * std::numbers::pi * (2 * fraction - 1));
            }
            curve << QPointF(array.left() + fraction * array.width(),
                             array.bottom() - weight * 0.97 * array.height());
        }
        painter.setPen(QPen(theme().series[1], 1.8 * theme().magnification));
        painter.drawPolyline(curve);
    }

private:
    QComboBox* m_choice;
};

} // namespace

InstrumentType windowInstrument() {
    return {Instrument::Kind::Window, QObject::tr("Window"),
            QObject::tr("Taper the signal, to see its spectrum with less leakage"), makePanel<WindowPanel>};
}

} // namespace faltung
