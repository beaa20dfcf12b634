#pragma once

#include "files/file_name.hpp"
#include "files/scratch_folder.hpp"

namespace oclfilter {

/// An output that replaces its target, or goes down its pipe, only once it is complete. Until then
/// it lies in a hidden folder beside the target.
class StagedFile {
public:
    explicit StagedFile(const FileName& target);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Flushes the file to the disk, with the owner, the permissions and the attributes of the file
    /// that it will replace. Returns false if only root could give it that owner.
    [[nodiscard]] bool finish() const;

    void commit() const;

private:
    std::filesystem::path target_;  ///< Empty for a pipe.
    ScratchFolder folder_;
    std::filesystem::path path_;
};

}  // namespace oclfilter
