#pragma once

#include "ui/export/figure.h"

namespace faltung {

/// Asks which views, how large and in which colours, starting from `last`. None if cancelled.
std::optional<Figure> askForFigure(QWidget* parent, const ViewSettings& settings, const Figure& last);

} // namespace faltung
