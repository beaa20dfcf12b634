#include "files/format.hpp"

#include <vips/vips8>

namespace oclfilter {
namespace {

/// libvips does not know all the names of its formats.
std::string usualFormOf(const std::string& suffix) {
    return matches(suffix, R"(^\.(jfif?|jif|pjpe?g?)$)") ? ".jpg"
           : matches(suffix, R"(^\.(btf|tf8|gtiff?)$)")  ? ".tif"
                                                         : suffix;
}

}  // namespace

Format::Format(const FileName& name)
    : operation_(vips_foreign_find_save(("name" + usualFormOf(name.suffix)).c_str())),
      isPfm_(name.suffix == ".pfm") {
    if (operation_ == nullptr) {
        vips_error_clear();
        if (name.path.filename().empty() || std::filesystem::is_directory(name.path)) {
            throw std::runtime_error(
                "it is a folder; name a file, or use --out-dir DIR --steps STEPS");
        }
        throw std::runtime_error(name.isPipe()
                                     ? "its format is unknown; give --format png, jpg, tif or webp"
                                     : "its format is unknown; end the name in .png, .jpg, .tif or "
                                       ".webp, or give --format");
    }
    name.checkOptions(operation_);
}

}  // namespace oclfilter
