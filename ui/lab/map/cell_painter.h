#pragma once

#include "core/layout/model/memory/memory_map.h"

#include <QPainter>

/// How memory looks. Each kind has a texture or a sign as well as a colour.
namespace faltung::cell_painter {

/// Draws the signs and the index where the cell is wide enough for them.
void paintCell(QPainter& painter, const QRectF& box, const layout::Cell& cell, bool hasRows);

/// The stripes over memory that lies past the allocation.
void paintPastEnd(QPainter& painter, const QRectF& box);

} // namespace faltung::cell_painter
