#pragma once

#include <filesystem>

namespace oclfilter {

/// A hidden folder, which is removed with its files when this object is destroyed or a signal ends
/// the process.
class ScratchFolder {
public:
    /// Call it before any thread starts, since threads inherit which signals they leave alone.
    static void cleanUpOnSignals();

    explicit ScratchFolder(const std::filesystem::path& parent);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace oclfilter
