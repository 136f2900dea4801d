#pragma once

#include <QFormLayout>
#include <QScrollArea>

class QComboBox;
class QLabel;

namespace faltung {

/// Gives a control its accessible name, by which tests find it too, and its tooltip.
void describe(QWidget* control, const QString& name, const QString& tip);

/// Restyles a widget that may be on view, by one of the roles of resources/style/widgets.qss.
void setRole(QWidget* widget, const char* role);

/// The controls in `group` that the Tab key stops at, in its order.
QList<QWidget*> tabStopsIn(const QWidget* group);

/// Has the Tab key go from `before` through `group`, and returns the last stop. Left alone, a control that is
/// made late comes last in the window.
QWidget* tabThrough(QWidget* before, const QWidget* group);

/// A wrapping, selectable label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});

/// A combo box that may be narrower than its longest choice.
QComboBox* comboBox(const QStringList& choices);

/// A heading over rows of labelled controls.
class Section : public QWidget {
    Q_OBJECT

public:
    explicit Section(const QString& heading, QWidget* parent = nullptr);

    QFormLayout* form() const { return m_form; }

    /// An empty label lets the control take the whole row.
    template <class Control>
    Control* add(const QString& label, Control* control, const QString& tip) {
        addRow(label, control, tip);
        return control;
    }

    /// Costs nothing if the row already is so, where QFormLayout would lay everything out again.
    void showRow(QWidget* control, bool isShown);

private:
    void addRow(const QString& label, QWidget* control, const QString& tip);

    QString m_heading;
    QFormLayout* m_form;
};

/// A scrolling column of sections.
class SidePanel : public QScrollArea {
    Q_OBJECT

public:
    explicit SidePanel(QWidget* parent = nullptr);

    /// At the end, or at `index`.
    void addSection(QWidget* section, int index = -1);

    QSize sizeHint() const override;

private:
    QBoxLayout* m_column;
};

} // namespace faltung
