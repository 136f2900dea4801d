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

} // namespace faltung
