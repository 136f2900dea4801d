#pragma once

#include "core/data/file_options.h"

namespace faltung {

/// All that comes before the values in a .npy file. NumPy skips the comment.
std::string npyHeader(const Shape& shape, SampleType type, std::string_view comment = {});

} // namespace faltung
