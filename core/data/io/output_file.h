#pragma once

#include "core/data/file_options.h"

#include <fstream>

namespace faltung {

/// Writes beside the target and renames on commit, so that a full disk or a kill leaves the old file
/// whole. Write through `write`, or hand `temporaryPath` to a library.
class OutputFile {
public:
    explicit OutputFile(const Path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// Throws InputError if `path` cannot be replaced or made.
    static void check(const Path& path);

    /// The ending that was asked for, in lower case.
    const std::string& ending() const { return m_ending; }
    /// Does not exist until something is written.
    const Path& temporaryPath() const { return m_temporaryPath; }

    void write(const void* data, Index bytes);
    void write(std::string_view text) { write(text.data(), std::ssize(text)); }
    void commit();

private:
    std::string m_ending;
    Path m_target;
    Path m_temporaryPath;
    std::ofstream m_stream;
};

/// The file appears whole or not at all, and a failure names it. QSaveFile is no substitute: in Qt 6.4
/// it takes a disk that fills under its last buffer for a success.
void writeBytes(const Path& path, std::string_view bytes);

/// Throws Error. The cause is the system's, such as a full disk, if it has given one on this thread since
/// the OutputFile was made; otherwise it is a library's `complaint`.
[[noreturn]] void failToWrite(const std::string& complaint);

} // namespace faltung
