#pragma once

#include "core/data/dataset.h"

// A bare array cannot say that its six columns are channels. Formats that allow a comment carry a note
// such as "faltung shape=480,6 axes=xc", which other readers skip.

namespace faltung {

/// Whether the shape alone would be taken for something else.
bool needsNote(const Dataset& data);

std::string noteOn(const Dataset& data);

/// Applies the first note in `text`, unless someone has since changed the number of values.
void applyNote(std::string_view text, Dataset& data);

/// Whether `axes` has one known letter per axis, one to three different space axes and at most one c.
bool areValidAxes(std::string_view axes, int rank);

} // namespace faltung
