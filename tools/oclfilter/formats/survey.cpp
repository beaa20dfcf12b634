#include "formats/survey.hpp"

#include "formats/bytes.hpp"
#include "formats/jpeg.hpp"
#include "formats/png.hpp"
#include "formats/previews.hpp"
#include "formats/profiles.hpp"
#include "pixels/images.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// A sign that a file holds some extra. One pattern matches the name of libvips' loader, and the
/// other the file's bytes.
struct Sign {
    const char* loader;
    const char* bytes;
    const char* extra;
};

constexpr std::array<Sign, 7> SIGNS{{
    {"Heif", R"((?s)moov\0\0\0.mvhd)", "the animation"},
    {"Heif", R"((?s)auxC\0{4}urn:(?!mpeg:hevc:2015:auxid:1|[\w:]+:alpha)|infe.{8}tmap)",
     "the depth map or gain map"},
    {"Jp2k", R"(uuid\xb1\x4b\xf8\xbd|gml\.data)", "the map position"},
    {"Jp2k", R"(xml <|uuid\xbe\x7a\xcf\xcb)", "the XMP data"},
    {"Jp2k", R"(colr[\x02\x03])", COLOUR_PROFILE},
    {"Jxl", R"(^\0\0\0\x0cJXL [\s\S]*(Exif\0\0\0|brobExif))", EXIF_DATA},
    {"Jxl", R"(^\0\0\0\x0cJXL [\s\S]*(xml <|brobxml ))", "the XMP data"},
}};

/// Whether bytes follow the first image of a FITS file, whose parts fill blocks of 2880 bytes.
bool hasFitsExtensions(FileBytes& file) {
    constexpr size_t BLOCK = 2880;
    for (size_t start = BLOCK; start < file.size(); start += BLOCK) {
        if (file.at(start, 9) == "XTENSION=") {
            return true;
        }
    }
    return false;
}

/// Whether a binary PGM or PPM has room for another picture after its first.
bool hasFurtherPnm(const std::string& head, size_t fileSize) {
    const Groups numbers = groupsOf(
        head, R"(^P([56])(?:\s|#.*)++(\d{1,9})(?:\s|#.*)++(\d{1,9})(?:\s|#.*)++(\d{1,9}))");
    return !numbers.empty() &&
           static_cast<double>(fileSize) >=
               2 * (numbers[0].size() + std::stod(numbers[2]) * std::stod(numbers[3]) *
                                            (numbers[1] == "6" ? 3 : 1) *
                                            (std::stod(numbers[4]) > 255 ? 2 : 1));
}

void surveyOthers(const std::filesystem::path& path, const std::string& loader, Survey& survey) {
    FileBytes file(path);
    const std::string head = file.at(0, size_t{1} << 16);
    for (const Sign& sign : SIGNS) {
        if (matches(loader, sign.loader) && matches(head, sign.bytes)) {
            survey.extras.insert(sign.extra);
        }
    }
    const bool isTga = matches(path.native(), R"((?i)\.tga$)");
    if (matches(loader, "Heif")) {
        if (const Groups box = groupsOf(head, R"((?s)colrnclx\0(.)\0(.))"); !box.empty()) {
            survey.colourCodes = box[1] + box[2];
        }
        if (matches(head, R"((?s)iref.*thmb)")) {
            survey.previews.insert(THUMBNAIL);
        }
    } else if (matches(loader, "Webp")) {
        survey.isLosslessWebp = file.find("VP8L", 0) < file.find("VP8 ", 0);
    } else if (matches(loader, "Jp2k")) {
        survey.marksNoAlpha = !matches(head, R"((?s)cdef..(.{6})*?..\0[\x01\x02])");
    } else if (matches(loader, "Ppm") && hasFurtherPnm(head, file.size())) {
        survey.extras.insert("the further pictures");
    } else if (matches(loader, "Fits") && hasFitsExtensions(file)) {
        survey.extras.insert("the FITS extensions");
    } else if (matches(loader, "Pdf|Svg")) {
        survey.extras.insert("the vector drawing");
    } else if (matches(loader, "Magick|Openexr|Openslide") && !isTga && !startsWith(head, "BM")) {
        survey.extras.insert("any layers, further channels and tags");
    } else if (isTga && matches(head, R"((?s)^..[\x03\x0b].{13}\x10)")) {
        throw std::runtime_error(
            "it is a gray TGA with alpha, which libvips would misread; save it as PNG");
    }
}

}  // namespace

Survey Survey::of(const std::filesystem::path& path, const std::string& loader) {
    Survey survey;
    if (matches(loader, "Jpeg|Uhdr")) {
        surveyJpeg(path, survey);
    } else if (matches(loader, "Png")) {
        surveyPng(path, survey);
    } else if (matches(loader, "Tiff")) {
        surveyTiff(path, survey);
    } else {
        surveyOthers(path, loader, survey);
    }
    return survey;
}

void Survey::add(const vips::VImage& header) {
    const auto note = [&](bool isThere, const char* extra) {
        if (isThere) {
            extras.insert(extra);
        }
    };
    const bool isRgb = header.bands() >= 3;
    if (hasField(header, VIPS_META_ICC_NAME)) {
        profile = blobOf(header, VIPS_META_ICC_NAME);
        // A profile overrules the codes, but not in a PNG.
        if (loaderOf(header) != "pngload") {
            colourCodes.clear();
        }
    }
    if (profile.empty() && !colourCodes.empty()) {
        profile = profileOfCodes(colourCodes, isRgb);
    }
    note(matches(colourCodes, R"((?s)^.[\x10\x12])"), "the HDR tags");
    for (const std::string& field : fieldsOf(header)) {
        // libvips writes these few into every JPEG, and they tell nothing.
        note(matches(field,
                     "^exif-ifd[^1]-(?!.?Resolution|Orientation|Pixel.Dimension|YCbCrPositioning|"
                     "ExifVersion|(?i:Flashpix)|ComponentsConfiguration|ColorSpace)"),
             EXIF_DATA);
        note(field == VIPS_META_XMP_NAME, "the XMP data");
        note(field == VIPS_META_IPTC_NAME || field == VIPS_META_PHOTOSHOP_NAME,
             "the IPTC and Photoshop data");
        note(startsWith(field, "gainmap"), GAIN_MAP);
        note(field == "gif-comment", "the comments");
        note(startsWith(field, "fits-"), "the FITS header");
        // Cameras name Adobe RGB in this way, and embed no profile.
        if (field == "exif-ifd4-InteroperabilityIndex" && profile.empty() && isRgb &&
            startsWith(header.get_string(field.c_str()), "R03")) {
            profile = adobeRgbProfile();
        }
    }
    note(!profile.empty(), COLOUR_PROFILE);
    if (vips::VImage copy = header.copy(); removePreviews(copy)) {
        previews.insert(THUMBNAIL);
    }
}

}  // namespace oclfilter
