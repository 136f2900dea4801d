#pragma once

#include "core/layout/finding.h"

#include <QLabel>

namespace faltung {

/// Wrapping plain text for a narrow column.
QLabel* makeText(const QString& text, QPalette::ColorRole role = QPalette::WindowText);
QLabel* makeHeading(const QString& text, const QColor& colour);

/// A finding's kind, message, fix and cited lines, in a QVBoxLayout that may be added to.
QFrame* makeFindingCard(const layout::Finding& finding, int number);

} // namespace faltung
