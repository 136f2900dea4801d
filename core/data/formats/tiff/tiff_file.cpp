#include "core/data/formats/tiff/tiff_file.h"

#include <QString>

namespace faltung {

namespace tiff {

File::File(const Path& path, const char* mode) : m_isReading(mode[0] == 'r') {
    const auto keep = [](TIFF*, void* error, const char* /*module*/, const char* format, va_list arguments) {
        *static_cast<std::string*>(error) = QString::vasprintf(format, arguments).toStdString();
        return 1;
    };
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep, &m_error);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options, [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    m_handle = TIFFOpenExt(path.string().c_str(), mode, options);
    TIFFOpenOptionsFree(options);
    check(m_handle != nullptr);
}

File::~File() {
    TIFFClose(m_handle);
}

void File::check(bool succeeded) const {
    if (!succeeded && m_isReading) {
        throw InputError("the TIFF is truncated or damaged: " + m_error);
    }
    if (!succeeded) {
        failToWrite(m_error);
    }
}

} // namespace tiff

Format tiffFormat() {
    using namespace std::string_view_literals;
    return {.name = "TIFF",
            .endings = {"tif", "tiff", "btf"},
            .signatures = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
            .read = tiff::read,
            .write = tiff::write};
}

} // namespace faltung
