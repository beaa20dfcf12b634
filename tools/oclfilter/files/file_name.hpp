#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace oclfilter {

class ScratchFolder;

/// A name such as `out.jpg[Q=95]`, or `-` for a pipe.
struct FileName {
    std::filesystem::path path;
    std::string options;  ///< For libvips, without the brackets.
    std::string suffix;   ///< In lower case and with its dot. It says an output's format.
    std::string label;    ///< What messages call it.

    /// A pipe is copied to a temporary file, since a job may read its input more than once.
    static FileName ofInput(const std::string& typed);

    /// `format` is a suffix with any options, such as `jpg[Q=95]`, or empty for the name's own.
    static FileName ofOutput(const std::string& typed, const std::string& format);

    /// The file of this name in a folder. With a format it gets that suffix.
    [[nodiscard]] FileName outputIn(const std::filesystem::path& folder,
                                    const std::string& format) const;

    [[nodiscard]] bool isPipe() const { return path == "-"; }
    [[nodiscard]] bool isSpooled() const { return spool_ != nullptr; }
    [[nodiscard]] bool isSameFileAs(const FileName& other) const;

    /// Whether the options set any of `names`, which are separated by |.
    [[nodiscard]] bool hasOption(const std::string& names) const;

    /// The user's options come last, and so they win.
    [[nodiscard]] std::string optionsAfter(const std::string& defaults) const;

    /// Refuses an option that this libvips operation lacks, or a value outside its range.
    void checkOptions(const char* operation) const;

private:
    explicit FileName(const std::string& typed);

    void setFormat(const std::string& format);

    std::shared_ptr<const ScratchFolder> spool_;
};

}  // namespace oclfilter
