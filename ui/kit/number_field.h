#pragma once

#include "core/generators/generator.h"

#include <QDoubleSpinBox>

class QSlider;

namespace faltung {

/// A box for a number of any size, which shows no more digits than it needs.
class NumberBox : public QDoubleSpinBox {
    Q_OBJECT

public:
    explicit NumberBox(QWidget* parent = nullptr);

    /// Sets the value without a signal, unless the box holds it already.
    void display(double number);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    QString textFromValue(double number) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
};

/// A slider, and a box for exact values and those beyond the slider's ends.
class NumberField : public QWidget {
    Q_OBJECT

public:
    explicit NumberField(const Parameter& parameter, QWidget* parent = nullptr);

    double value() const { return m_box->value(); }
    /// Sets the value without a signal.
    void display(double number);
    void setEnds(double low, double high);

signals:
    void edited(double value);
    /// All edits between these two belong to one drag.
    void dragStarted();
    void dragFinished();

protected:
    bool event(QEvent* event) override;

private:
    double valueAt(int position) const;

    Parameter m_parameter;
    QSlider* m_slider;
    NumberBox* m_box;
};

} // namespace faltung
