#pragma once

#include "core/layout/setup.h"

#include <filesystem>

namespace faltung::layout {

/// A set-up's or a source's text. Throws InputError, which names the file.
std::string readText(const std::filesystem::path& path);

/// Whether a file is meant as a set-up, and not as source.
bool isSetupFile(const std::filesystem::path& path, std::string_view text);

/// Throws InputError, which names the file and the field.
Setup readSetup(const std::filesystem::path& path);

} // namespace faltung::layout
