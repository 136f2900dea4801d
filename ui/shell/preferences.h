#pragma once

// The menus that are the same in every workspace.

#include <QMenu>

namespace faltung {

class EngineHost;

/// Applies the theme that the user last chose; dark at first.
void applySavedTheme();

QMenu* makeThemeMenu(QWidget* parent);
QMenu* makeEngineMenu(EngineHost& engines, QWidget* parent);
QMenu* makeHelpMenu(EngineHost& engines, QWidget* parent);

} // namespace faltung
