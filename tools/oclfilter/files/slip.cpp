#include "files/slip.hpp"

#include <sys/xattr.h>

#include <glib.h>

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

constexpr const char* MARK = "user.oclfilter.input";

/// A hash, so that the output does not give the input's name away.
std::string markOf(const FileName& input) {
    return std::to_string(g_str_hash(input.path.filename().c_str()));
}

bool isMarkedAsResultOf(const FileName& input, const FileName& output) {
    std::string mark(16, '\0');
    mark.resize(
        std::max<ssize_t>(getxattr(output.path.c_str(), MARK, mark.data(), mark.size()), 0));
    return mark == markOf(input);
}

}  // namespace

void markAsResultOf(const FileName& input, const FileName& output) {
    if (!output.isPipe() && !output.isSameFileAs(input)) {
        const std::string mark = markOf(input);
        setxattr(output.path.c_str(), MARK, mark.data(), mark.size(), 0);
    }
}

void checkForSlip(const FileName& input, const FileName& output) {
    std::error_code ignored;
    if (fs::is_regular_file(output.path, ignored) && fs::file_size(output.path, ignored) > 0 &&
        fs::equivalent(fs::absolute(input.path).parent_path(),
                       fs::absolute(output.path).parent_path(), ignored) &&
        !output.isSameFileAs(input) && !isMarkedAsResultOf(input, output)) {
        throw std::runtime_error(output.label + " would be replaced by the result of " +
                                 input.label +
                                 "; to filter both use --out-dir DIR, and to replace it --force");
    }
}

}  // namespace oclfilter
