#pragma once

#include <filesystem>

namespace oclfilter {

/// An output that replaces its target only once it is complete. Until then it lies in a hidden
/// folder beside the target, which a failure or an interrupt removes. One lives at a time.
class StagedFile {
public:
    /// Call it before any thread starts, since threads inherit which signals they leave alone.
    static void cleanUpOnSignals();

    explicit StagedFile(const std::filesystem::path& target);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void commit() const;

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
};

}  // namespace oclfilter
