#pragma once

#include <filesystem>
#include <string>

#include <vips/vips8>

namespace oclfilter {

/// A name such as `out.jpg[Q=95]`.
struct FileName {
    std::filesystem::path path;
    std::string options;  ///< For libvips, without the brackets.

    explicit FileName(const std::string& typed) {
        char* start = vips_filename_get_filename(typed.c_str());
        path = start;
        g_free(start);
        if (const size_t open = path.native().size(); open < typed.size()) {
            options = typed.substr(open + 1, typed.rfind(']') - open - 1);
        }
    }

    /// The user's options come last, and so they win.
    [[nodiscard]] std::string optionsAfter(const std::string& defaults) const {
        return "[" + defaults + (options.empty() ? "" : "," + options) + "]";
    }
};

}  // namespace oclfilter
