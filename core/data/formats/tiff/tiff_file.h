#pragma once

#include "core/data/formats/format.h"

#include <tiffio.h>

namespace faltung::tiff {

/// Owns a libtiff handle, which is for one thread at a time, and keeps its errors off the terminal.
class File {
public:
    File(const Path& path, const char* mode);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    operator TIFF*() const { return m_handle; }

    /// Throws libtiff's last error unless `succeeded`.
    void check(bool succeeded) const;

    /// A tag of the current page. T is the type that libtiff documents for it.
    template <class T>
    T tag(std::uint32_t id, T fallback = {}) const {
        TIFFGetField(m_handle, id, &fallback);
        return fallback;
    }

private:
    TIFF* m_handle = nullptr;
    bool m_isReading;
    std::string m_error;
};

/// What a description says about the pages.
struct Stack {
    /// The axes that the pages run through, slowest first, with t, z or c for each.
    Shape shape;
    std::string axes;
    /// The shape and letters of all values, where the writer has recorded those of its array.
    Shape arrayShape;
    std::string arrayAxes;
    AxisScale t, z, y, x;
    bool isImageJ = false;
};

/// Reads ImageJ's, OME's or tifffile's description, and the resolution, from the current page.
Stack readStack(const File& file, Index samplesPerPixel);

/// The description that `readStack` and other programs read.
std::string describe(const Dataset& data, const Stack& stack);

Dataset read(InputFile& input, const ReadOptions& options);
void write(OutputFile& output, const Dataset& data, const WriteOptions& options);

} // namespace faltung::tiff
