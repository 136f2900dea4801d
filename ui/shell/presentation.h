#pragma once

class QAction;
class QWidget;

namespace faltung {

/// Switches a window to large type and thick lines on the whole screen, and back.
QAction* makePresentationAction(QWidget* window);

} // namespace faltung
