#pragma once

#include "tests/ui/abuse/random/dice.h"

#include <QEvent>

class QWidget;

namespace faltung::test {

/// The controls in `window` that a user could reach now. They are found by type, so a new one is tested
/// without a line here.
QList<QWidget*> controlsOf(QWidget& window);

/// Clicks, chooses, types or drags, as suits the control. It may be deleted on the way.
void operate(QWidget& control, Dice& dice);

/// Unlike QTest's, it does not run the event loop, and so does not wait for the window to be painted.
void sendMouse(QWidget& widget, QEvent::Type type, QPoint at, Qt::MouseButton held);

/// False for what would end the test, make a noise, or take seconds on purpose.
bool isHarmless(const QString& label);

} // namespace faltung::test
