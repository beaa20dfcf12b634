#include "files/staged_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <gio/gio.h>

#include "files/system.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<GFile, decltype(&g_object_unref)> fileAt(const fs::path& path) {
    return {g_vfs_get_file_for_path(g_vfs_get_local(), path.c_str()), g_object_unref};
}

/// The file that a write to this name would reach, even through a link to nothing yet.
fs::path targetOf(const FileName& name) {
    if (name.isPipe()) {
        if (isatty(STDOUT_FILENO) != 0) {
            throw std::runtime_error("it is a terminal; send it to a file or a pipe");
        }
        return {};
    }
    fs::path path = fs::weakly_canonical(fs::absolute(name.path));
    constexpr int MOST_LINKS = 40;
    for (int links = 0; fs::is_symlink(path); ++links) {
        if (links == MOST_LINKS) {
            throw std::system_error(std::make_error_code(std::errc::too_many_symbolic_link_levels));
        }
        path = fs::weakly_canonical(path.parent_path() / fs::read_symlink(path));
    }
    if (fs::exists(path)) {
        if (!fs::is_regular_file(path)) {
            throw std::runtime_error("it is not a regular file; write - for a pipe");
        }
        checkCall(access(path.c_str(), W_OK) == 0);
    }
    return path;
}

}  // namespace

StagedFile::StagedFile(const FileName& target)
    : target_(targetOf(target)),
      folder_(target_.empty() ? g_get_tmp_dir() : target_.parent_path()),
      // ImageMagick would expand a % in the real name.
      path_(folder_.path() / ("out" + target.suffix)) {}

bool StagedFile::finish() const {
    if (!fs::is_regular_file(path_) ||
        std::distance(fs::directory_iterator(folder_.path()), {}) > 1) {
        throw std::runtime_error("its format is not a single file");
    }
    if (target_.empty()) {
        return true;
    }
    const Descriptor file(open(path_.c_str(), O_RDONLY));
    // Some file systems report a full disk only now.
    checkCall(fsync(file.number) == 0);
    struct stat old {};
    if (stat(target_.c_str(), &old) != 0) {
        return true;
    }
    g_file_copy_attributes(fileAt(target_).get(), fileAt(path_).get(), G_FILE_COPY_ALL_METADATA,
                           nullptr, nullptr);
    futimens(file.number, nullptr);
    struct stat now {};
    checkCall(fstat(file.number, &now) == 0);
    return now.st_uid == old.st_uid && now.st_gid == old.st_gid;
}

void StagedFile::commit() const {
    if (target_.empty()) {
        copyAll(Descriptor(open(path_.c_str(), O_RDONLY)).number, STDOUT_FILENO);
    } else {
        fs::rename(path_, target_);
    }
}

}  // namespace oclfilter
