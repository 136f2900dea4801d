#pragma once

#include "core/data/dataset.h"

namespace faltung {

/// The number that FITS gives an axis: 1 for the fastest. Channels are the slowest there.
int fitsAxisOf(const Dataset& data, int axis);

std::string keywordOf(const std::string& card);

/// Whether the card tells how the values were stored, and so is stale once they change.
bool describesStorage(const std::string& card);

/// Adds `shift` to every card that holds a pixel position on the axis. An empty header stays empty.
void moveReferencePixel(std::vector<std::string>& cards, int fitsAxis, double shift);

} // namespace faltung
