#include "saver.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "bands.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

bool hasProfile(const VImage& image) {
    return image.get_typeof(VIPS_META_ICC_NAME) != 0;
}

VImage labelled(const VImage& image, VipsInterpretation interpretation) {
    return image.copy(VImage::option()->set("interpretation", interpretation));
}

/// libvips tells 16-bit pictures from 8-bit ones by their interpretation.
VImage labelledByLayout(const VImage& image) {
    const bool isDeep = image.format() == VIPS_FORMAT_USHORT;
    if (image.bands() > 4) {
        return labelled(image, VIPS_INTERPRETATION_MULTIBAND);
    }
    if (image.bands() < 3) {
        return labelled(image, isDeep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W);
    }
    return labelled(image, isDeep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB);
}

VImage withMetadata(const VImage& pixels, const Picture& original) {
    const VImage& page = original.pages.front();
    VImage image =
        pixels.copy(VImage::option()->set("xres", page.xres())->set("yres", page.yres()));
    const auto copyField = [](VipsImage*, const char* field, GValue* value, void* to) -> void* {
        // The gain map of an HDR photo is another copy of the picture before the filter.
        if (vips_image_get_typeof(VIPS_IMAGE(to), field) == 0 &&
            std::string_view(field).rfind("gainmap", 0) != 0) {
            vips_image_set(VIPS_IMAGE(to), field, value);
        }
        return nullptr;
    };
    vips_image_map(page.get_image(), copyField, image.get_image());
    // Setting the EXIF block has brought its orientation back.
    vips_autorot_remove_angle(image.get_image());
    // These describe the pixels before the filter. A thumbnail would show what a blur has hidden.
    for (const char* field : {"jpeg-thumbnail-data", "palette-bit-depth", "palette",
                              "bits-per-sample", VIPS_META_N_PAGES, VIPS_META_PAGE_HEIGHT}) {
        image.remove(field);
    }
    if (const auto pages = static_cast<int>(original.pages.size()); pages > 1) {
        image.set(VIPS_META_PAGE_HEIGHT, image.height() / pages);
    }
    return image;
}

VImage in16Bits(const VImage& image, const Picture& original) {
    const double scale = 65535 / original.white;
    const VImage colours = coloursOf(image);
    return withAlphaOf(
        image,
        original.isLinear && colours.bands() == 3
            ? labelled(colours, VIPS_INTERPRETATION_scRGB).colourspace(VIPS_INTERPRETATION_RGB16)
            : (colours * scale).rint().cast(VIPS_FORMAT_USHORT),
        scale);
}

VImage grayAsRgb(const VImage& image) {
    const VImage gray = coloursOf(image);
    return withAlphaOf(image, VImage::bandjoin({gray, gray, gray}));
}

}  // namespace

Saver::Saver(FileName name)
    : name_(std::move(name)), operation_(vips_foreign_find_save(name_.path.c_str())) {
    if (operation_ == nullptr) {
        vips_error_clear();
        throw std::runtime_error(
            "its format is unknown; end the name in .png, .jpg, .tif or .webp, or give a batch "
            "--format");
    }
    name_.checkOptions(operation_);
}

bool Saver::isOneOf(std::initializer_list<const char*> families) const {
    return std::any_of(families.begin(), families.end(), [&](const char* family) {
        return std::strstr(operation_, family) != nullptr;
    });
}

bool Saver::holdsPages() const {
    return isOneOf({"Tiff", "gif", "Webp", "SaveVips"});
}

VImage Saver::inFittingDepth(const VImage& image, const Picture& original) const {
    if (isOneOf({"Rad"}) && original.isLinear) {
        return labelled(coloursOf(image), VIPS_INTERPRETATION_scRGB);
    }
    if (cv::toLowerCase(name_.path.extension()) == ".pfm") {
        const VImage floats = coloursOf(image) / original.white;
        // From 8.15 on, libvips converts anything but scRGB, which must have three channels.
        return vips_version(1) < 15 ? labelledByLayout(floats)
                                    : labelled(floats.bands() == 1 ? grayAsRgb(floats) : floats,
                                               VIPS_INTERPRETATION_scRGB);
    }
    if (image.format() == VIPS_FORMAT_UCHAR || image.format() == VIPS_FORMAT_USHORT) {
        return labelledByLayout(image);
    }
    if (!isOneOf({"Tiff", "Fits", "SaveVips"})) {
        return labelledByLayout(in16Bits(image, original));
    }
    const bool isWhole = vips_band_format_isint(original.storedFormat) != 0;
    return labelledByLayout((isWhole ? image.rint() : image).cast(original.storedFormat));
}

void Saver::save(const VImage& pixels, const Picture& original,
                 const std::filesystem::path& path) const {
    const bool wasRgb = original.pages.front().bands() >= 3;
    VImage image = withMetadata(pixels, original);
    // The profile and the gamma are those of RGB, and one channel would lose them.
    if (image.bands() < 3 && wasRgb && (hasProfile(image) || original.isLinear)) {
        image = grayAsRgb(image);
    }
    image = inFittingDepth(image, original);
    const bool isDeep = image.format() == VIPS_FORMAT_USHORT;
    if (hasProfile(image) && wasRgb && image.format() != VIPS_FORMAT_FLOAT &&
        !isOneOf({"Jpeg", "Png", "Spng", "Tiff", "Webp", "Heif", "Jxl", "SaveVips"})) {
        image = image.icc_transform("srgb", VImage::option()->set("depth", isDeep ? 16 : 8));
    }
    if (isOneOf({"Rad"})) {
        // Left to itself, libvips 8.18 would save the numbers of 8-bit sRGB.
        image = coloursOf(image).colourspace(VIPS_INTERPRETATION_scRGB).float2rad();
    }
    // Where the format has no alpha, the picture lies on white.
    std::string defaults = isDeep ? "background=65535" : "background=255";
    // libvips' own 75 would visibly undo a sharpening.
    defaults += isOneOf({"Jpeg", "Webp"}) ? ",Q=90" : "";
    VImage::call_option_string(operation_, name_.optionsAfter(defaults).c_str(),
                               VImage::option()->set("in", image)->set("filename", path.c_str()));
}

}  // namespace oclfilter
