#include "core/layout/setup_file.h"

#include "core/base/memory.h"
#include "core/layout/setup_json.h"

#include <fmt/format.h>

#include <fstream>

namespace faltung::layout {

std::string readText(const std::filesystem::path& path) {
    constexpr Index mostBytes = Index{128} << 20;
    std::error_code error;
    const auto bytes = static_cast<Index>(std::filesystem::file_size(path, error));
    if (error || bytes > mostBytes) {
        throw InputError(fmt::format("{}: {}", path.string(),
                                     error ? error.message() : "larger than " + formatBytes(mostBytes)));
    }
    std::string text(bytes, '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), bytes)) {
        throw InputError(path.string() + ": cannot be read");
    }
    return text;
}

bool isSetupFile(const std::filesystem::path& path, std::string_view text) {
    return path.extension() == ".json" || text.find("\"faltungSetup\"") != std::string_view::npos;
}

Setup readSetup(const std::filesystem::path& path) {
    const std::string text = readText(path);
    try {
        return setupFromJson(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

} // namespace faltung::layout
