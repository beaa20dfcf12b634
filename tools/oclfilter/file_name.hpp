#pragma once

#include <filesystem>
#include <string>

namespace oclfilter {

/// A name such as `out.jpg[Q=95]`.
struct FileName {
    std::filesystem::path path;
    std::string options;  ///< For libvips, without the brackets.

    explicit FileName(const std::string& typed);

    /// The user's options come last, and so they win.
    [[nodiscard]] std::string optionsAfter(const std::string& defaults) const;

    /// Refuses an option that this libvips operation lacks, or a value outside its range.
    void checkOptions(const char* operation) const;
};

}  // namespace oclfilter
