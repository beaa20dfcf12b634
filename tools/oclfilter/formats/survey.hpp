#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <vips/vips8>

#include "formats/tiff_pages.hpp"

namespace oclfilter {

/// The names that messages use for what several formats can hold.
constexpr const char* COLOUR_PROFILE = "the colour profile";
constexpr const char* EXIF_DATA = "the EXIF data";
constexpr const char* PALETTE = "the palette and its indices";
constexpr const char* THUMBNAIL = "the thumbnail";
constexpr const char* GAIN_MAP = "the HDR gain map";

/// What a file holds beside its pixels, much of which libvips passes over. Surveying an output as
/// well tells what was dropped.
struct Survey {
    /// Each has the name that messages use, such as "the map position".
    std::set<std::string> extras;
    std::set<std::string> previews;  ///< The extras that are only small copies of the picture.
    int hiddenPages = 0;             ///< Frames that libvips does not count.

    std::string profile;  ///< The file's own ICC profile, or one that says what its tags say.
    /// Its primaries and its curve as H.273 numbers, if the file has those.
    std::string colourCodes;

    /// The segments of a JPEG, or the chunks of a PNG, that go into the same format unchanged.
    std::string carried;
    std::vector<TiffPage> tiffPages;

    bool isBilevel = false;
    /// Its format has a way to mark alpha, and the file does not use it.
    bool marksNoAlpha = false;
    bool isLosslessWebp = false;
    bool drawsHarmlessWarnings = false;
    std::string damage;  ///< What is wrong with it, where libvips would not say.

    /// Reads the container. `loader` is the class of libvips that takes the file.
    static Survey of(const std::filesystem::path& path, const std::string& loader);

    /// Adds what libvips found.
    void add(const vips::VImage& header);
};

}  // namespace oclfilter
