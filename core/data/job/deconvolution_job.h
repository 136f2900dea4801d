#pragma once

#include "core/data/job/convolution_job.h"

namespace faltung {

/// All frames of `operands`, deconvolved, with the axes and metadata of the signal that they came from.
Dataset deconvolvedDataset(Engine& engine, const Dataset& signal, const Operands& operands,
                           const Deconvolution& settings, const Progress& progress = ignoreProgress);

/// Gives a restored field the axes and metadata of its signal.
Dataset restoredDataset(const Field& restored, const Dataset& signal, std::string_view axes);

} // namespace faltung
