#include "files/slip.hpp"

#include "files/system.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

constexpr const char* MARK = "xattr::oclfilter.input";

/// A hash, so that the output does not give the input's name away.
std::string markOf(const FileName& input) {
    return std::to_string(g_str_hash(input.path.filename().c_str()));
}

bool isMarkedAsResultOf(const FileName& input, const FileName& output) {
    const std::unique_ptr<GFileInfo, decltype(&g_object_unref)> info(
        g_file_query_info(fileAt(output.path).get(), MARK, G_FILE_QUERY_INFO_NONE, nullptr,
                          nullptr),
        g_object_unref);
    const char* mark = info ? g_file_info_get_attribute_string(info.get(), MARK) : nullptr;
    return mark != nullptr && mark == markOf(input);
}

}  // namespace

void markAsResultOf(const FileName& input, const FileName& output) {
    if (!output.isPipe() && !output.isSameFileAs(input)) {
        g_file_set_attribute_string(fileAt(output.path).get(), MARK, markOf(input).c_str(),
                                    G_FILE_QUERY_INFO_NONE, nullptr, nullptr);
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
