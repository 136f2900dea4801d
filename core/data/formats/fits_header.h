#pragma once

#include "core/data/dataset.h"

namespace faltung {

/// The number that FITS gives an axis: 1 for the fastest. Channels are the slowest there.
int fitsAxisOf(const Dataset& data, int axis);

/// Adds `shift` to every card that holds a pixel position on the axis. An empty header stays empty.
void moveReferencePixel(std::vector<std::string>& cards, int fitsAxis, double shift);

} // namespace faltung
