#include "core/data/io/output_file.h"

#include "core/data/io/input_file.h"
#include "core/data/io/naming.h"

#include <fmt/format.h>
#include <random>

namespace faltung {

namespace fs = std::filesystem;

void failToWrite(const std::string& complaint) {
    const bool isOfTheDisk =
        errno == ENOSPC || errno == EFBIG || errno == EIO || errno == EACCES || errno == EROFS;
    throw Error("cannot write: " + (isOfTheDisk ? std::generic_category().message(errno) : complaint));
}

void OutputFile::check(const Path& path) {
    const Path folder = fs::absolute(path).parent_path();
    if (!fs::is_directory(folder)) {
        throw InputError(fmt::format("the folder {} does not exist", path.parent_path().string()));
    }
    const auto status = fs::status(path);
    if (exists(status) && !is_regular_file(status)) {
        throw InputError("this exists and is not a regular file");
    }
    if (exists(status) && (status.permissions() & fs::perms::owner_write) == fs::perms::none) {
        throw InputError("the file is read-only");
    }
}

OutputFile::OutputFile(const Path& path) : m_ending(endingOf(path)) {
    check(path);
    // A symbolic link stays a link: the file that it names is replaced.
    m_target = fs::weakly_canonical(fs::absolute(path));
    std::random_device random;
    m_temporaryPath = m_target.parent_path() / fmt::format(".faltung-{:08x}{:08x}.part", random(), random());
    errno = 0;
}

OutputFile::~OutputFile() {
    m_stream.close();
    std::error_code ignored;
    fs::remove(m_temporaryPath, ignored);
}

void OutputFile::write(const void* data, Index bytes) {
    if (!m_stream.is_open()) {
        m_stream.open(m_temporaryPath, std::ios::binary);
    }
    if (!m_stream.write(static_cast<const char*>(data), bytes)) {
        failToWrite(std::generic_category().message(errno));
    }
}

void OutputFile::commit() {
    if (m_stream.is_open()) {
        m_stream.close();
        if (!m_stream) {
            failToWrite(std::generic_category().message(errno));
        }
    }
    if (const auto old = fs::status(m_target); exists(old)) {
        // Some file systems have no permissions to copy.
        std::error_code ignored;
        fs::permissions(m_temporaryPath, old.permissions(), ignored);
    }
    fs::rename(m_temporaryPath, m_target);
}

void writeBytes(const Path& path, std::string_view bytes) {
    naming(path, [&] {
        OutputFile file(path);
        file.write(bytes);
        file.commit();
    });
}

} // namespace faltung
