#include "ui/kit/number_field.h"

#include "ui/kit/number_text.h"

#include <QBoxLayout>
#include <QEvent>
#include <QMouseEvent>
#include <QSlider>
#include <QStyleOptionSlider>

#include <cmath>

namespace faltung {

namespace {

constexpr int sliderSteps = 200;

/// Takes a point or a comma as the decimal mark.
std::optional<double> parsed(QString text) {
    bool isNumber = false;
    const double value = text.replace(QChar(0x2212), '-').replace(',', '.').toDouble(&isNumber);
    return isNumber && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// A press anywhere on it, also beside the thin groove, brings the handle there and starts a drag.
class Slider final : public QSlider {
public:
    Slider() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() != Qt::LeftButton || minimum() == maximum()) {
            return;
        }
        QPoint grip(event->pos().x(), handle().center().y());
        if (!handle().contains(grip)) {
            setSliderDown(true);
            const int room = handle().width();
            setValue(QStyle::sliderValueFromPosition(minimum(), maximum(), grip.x() - room / 2,
                                                     width() - room, isRightToLeft()));
            grip = handle().center();
        }
        QMouseEvent onHandle(event->type(), grip, mapToGlobal(grip), event->button(), event->buttons(),
                             event->modifiers());
        QSlider::mousePressEvent(&onHandle);
    }

private:
    QRect handle() const {
        QStyleOptionSlider option;
        initStyleOption(&option);
        return style()->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this);
    }
};

} // namespace

NumberBox::NumberBox(QWidget* parent) : QDoubleSpinBox(parent) {
    setDecimals(60);
    setRange(-1e60, 1e60);
    setButtonSymbols(NoButtons);
    setKeyboardTracking(false);
    setStepType(AdaptiveDecimalStepType);
    setAlignment(Qt::AlignRight);
}

void NumberBox::display(double number) {
    if (number != value()) {
        const QSignalBlocker quiet(this);
        setValue(number);
    }
}

QSize NumberBox::sizeHint() const {
    return {fontMetrics().horizontalAdvance("0.0000") + 14, QDoubleSpinBox::sizeHint().height()};
}

QString NumberBox::textFromValue(double number) const {
    return numberText(number, 7);
}

double NumberBox::valueFromText(const QString& text) const {
    // Leaving the box must not round the value to what it shows.
    return text == textFromValue(value()) ? value() : parsed(text).value_or(value());
}

QValidator::State NumberBox::validate(QString& text, int& /*position*/) const {
    const std::optional<double> number = parsed(text);
    return number && *number >= minimum() && *number <= maximum() ? QValidator::Acceptable
                                                                  : QValidator::Intermediate;
}

NumberField::NumberField(const Parameter& parameter, QWidget* parent)
    : QWidget(parent), m_parameter(parameter), m_slider(new Slider), m_box(new NumberBox) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_box);
    if (parameter.kind == Parameter::Kind::Whole) {
        m_box->setDecimals(0);
        m_box->setStepType(QAbstractSpinBox::DefaultStepType);
    }
    setEnds(parameter.low, parameter.high);
    display(parameter.initial);

    connect(m_slider, &QSlider::sliderPressed, this, &NumberField::dragStarted);
    connect(m_slider, &QSlider::sliderReleased, this, &NumberField::dragFinished);
    connect(m_slider, &QSlider::valueChanged, this, [this](int position) {
        m_box->display(valueAt(position));
        emit edited(value());
    });
    connect(m_box, &NumberBox::valueChanged, this, [this](double number) {
        display(number);
        emit edited(number);
    });
}

void NumberField::setEnds(double low, double high) {
    using enum Parameter::Kind;
    m_parameter.low = low;
    m_parameter.high = high;
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietBox(m_box);
    m_slider->setRange(0,
                       m_parameter.kind == Whole ? static_cast<int>(std::min(high - low, 1e9)) : sliderSteps);
    if (m_parameter.kind != Linear) {
        m_box->setMinimum(m_parameter.kind == Whole ? low : low / 1000);
    }
}

void NumberField::display(double number) {
    m_box->display(number);
    const double low = m_parameter.low;
    const double high = m_parameter.high;
    const double fraction = m_parameter.kind == Parameter::Kind::Logarithmic
                                ? std::log(number / low) / std::log(high / low)
                                : (number - low) / (high - low);
    if (valueAt(m_slider->value()) != number) {
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(fraction > 0 ? qRound(std::min(fraction, 1.0) * m_slider->maximum()) : 0);
    }
}

double NumberField::valueAt(int position) const {
    const double low = m_parameter.low;
    const double high = m_parameter.high;
    if (m_parameter.kind == Parameter::Kind::Whole) {
        return low + position;
    }
    const double fraction = static_cast<double>(position) / sliderSteps;
    const bool isLinear = m_parameter.kind == Parameter::Kind::Linear;
    const double exact = isLinear ? std::lerp(low, high, fraction) : low * std::pow(high / low, fraction);
    const double grid = roundStep(isLinear ? (high - low) / sliderSteps : exact / 200);
    return QString::number(std::round(exact / grid) * grid, 'g', 6).toDouble();
}

bool NumberField::event(QEvent* event) {
    // describe() sets the name and then the tooltip; the two controls inside are what a screen reader meets.
    if (event->type() == QEvent::ToolTipChange) {
        m_slider->setAccessibleName(accessibleName() + " slider");
        m_box->setAccessibleName(accessibleName() + " value");
    }
    return QWidget::event(event);
}

} // namespace faltung
