#include "files/saver.hpp"

#include "formats/jpeg.hpp"
#include "formats/png.hpp"
#include "formats/previews.hpp"
#include "formats/tiff_rows.hpp"
#include "formats/tiff_update.hpp"
#include "pixels/images.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;
using vips::VImage;

/// This is in pixels per millimetre. Cameras and libvips write 72 dpi when they know no resolution.
constexpr double NO_RESOLUTION = 72 / 25.4;

/// Whether a field describes the pixels before the filter, or holds a copy of them, as an HDR
/// photo's gain map does.
bool isStale(const std::string& field) {
    return matches(
        field, "^(gainmap|palette|bits-per-sample|n-pages|page-height|n-subifds|tile-|ipct-data)");
}

/// The world file of map.tif is map.tfw, map.tifw or map.wld.
bool hasWorldFile(fs::path path) {
    const std::string suffix = path.extension();
    const std::array<std::string, 3> others{
        suffix.size() < 2 ? ".wld" : suffix.substr(0, 2) + suffix.back() + 'w', suffix + 'w',
        ".wld"};
    std::error_code ignored;
    return std::any_of(others.begin(), others.end(), [&](const std::string& other) {
        return fs::exists(path.replace_extension(other), ignored);
    });
}

VImage openSaved(const fs::path& path, const char* options = "") {
    VImage image;
    const char* loader = vips_foreign_find_load(path.c_str());
    if (loader == nullptr) {
        throw vips::VError();
    }
    VImage::call_option_string(loader, options,
                               VImage::option()
                                   ->set("filename", path.c_str())
                                   ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                   ->set("out", &image));
    return image;
}

}  // namespace

Changes Saver::save(const VImage& pixels, const fs::path& path) const {
    Changes changes;
    changes.losses = input_.losses();
    if (const Loader& file = input_.file(); !file.omission().empty()) {
        changes.losses.push_back(file.omission());
    } else if (!file.hasAllPages() && name_.isSameFileAs(file.name())) {
        changes.dropped.emplace_back("the other pages");
    }
    if (hasWorldFile(input_.file().name().path) &&
        !(name_.isSameFileAs(input_.file().name()) && result_.placement.isUnchanged())) {
        changes.dropped.emplace_back("the map position in the world file beside it");
    }
    if (const auto before = input_.asRead().samples.noData, after = result_.samples.noData;
        before && after && !std::isnan(*after) && *before != *after && format_.isOneOf("Tiff")) {
        changes.remarks.push_back(cv::format("the no-data value is now %g", *after));
    }
    Fitting fitted{pixels, result_.samples, survey_.profile};
    fitted.fitTo(format_, result_.hasChosenDepth ? pixels.format() : input_.storedFormat(),
                 changes);
    const VImage image = withFields(fitted, changes);
    write(image, defaultOptions(image), path);
    repackIfBilevel(image, path);
    addWhatLibvipsOmits(fitted, path);
    compareWithInput(fitted, path, changes);
    return changes;
}

cv::Point2d Saver::resolution(Changes& changes) const {
    const cv::Point2d stated(input_.header().xres(), input_.header().yres());
    const cv::Point2d unknown(NO_RESOLUTION, NO_RESOLUTION);
    const TiffPage* tiff = input_.file().tiffPage(0);
    // ImageJ names its unit in the description. For some formats, libvips makes up one pixel to the
    // millimetre.
    const bool hasOwnUnit = tiff != nullptr && tiff->resolution && tiff->unit == RESUNIT_NONE;
    if (hasOwnUnit ? *tiff->resolution == cv::Point2d(1, 1)
                   : cv::norm(stated - unknown) < 0.01 || stated == cv::Point2d(1, 1)) {
        return hasOwnUnit ? unknown : stated;
    }
    const Placement& place = result_.placement;
    if (place.knowsStep && (hasOwnUnit ? format_.isOneOf("Tiff")
                                       : format_.holdsResolution() || format_.isOneOf("Magick"))) {
        return {stated.x / place.step.x, stated.y / place.step.y};
    }
    if (keepsMetadata()) {
        changes.dropped.emplace_back("the resolution");
    }
    return unknown;
}

VImage Saver::withFields(const Fitting& fitted, Changes& changes) const {
    const cv::Point2d density = resolution(changes);
    VImage image =
        fitted.image.copy(VImage::option()->set("xres", density.x)->set("yres", density.y));
    bool dropsSkyPosition = false;
    for (const std::string& field : fieldsOf(input_.header())) {
        // The text of a PNG or a TIFF goes in later, since libvips would garble or repeat it.
        const bool comesLater =
            (format_.isPng() && startsWith(field, "png-comment-")) ||
            (input_.file().tiffPage(0) != nullptr && field == VIPS_META_IMAGEDESCRIPTION);
        const bool isMovedInTheSky = !result_.placement.isUnchanged() &&
                                     startsWith(field, "fits-") &&
                                     matches(input_.header().get_string(field.c_str()),
                                             R"(^(CRPIX|CRVAL|CDELT|CROTA|CD\d|PC\d))");
        if (isMovedInTheSky) {
            dropsSkyPosition = true;
        } else if (!hasField(image, field.c_str()) && !isStale(field) && !comesLater) {
            GValue value{};
            vips_image_get(input_.header().get_image(), field.c_str(), &value);
            vips_image_set(image.get_image(), field.c_str(), &value);
            g_value_unset(&value);
        }
    }
    if (dropsSkyPosition) {
        changes.dropped.emplace_back("the position in the sky");
    }
    removePreviews(image);
    removeStaleXmp(image);
    // Setting the EXIF block has brought back its orientation and its resolution.
    vips_autorot_remove_angle(image.get_image());
    image = image.copy(VImage::option()->set("xres", density.x)->set("yres", density.y));
    setBlob(image, VIPS_META_ICC_NAME, format_.isPng() ? "" : fitted.profile);
    // A JPEG's Photoshop block has a tag of its own in a TIFF, where libvips would take it for
    // IPTC.
    if (const std::string block = blobOf(image, VIPS_META_IPTC_NAME);
        format_.isOneOf("Tiff") && startsWith(block, "Photoshop")) {
        setBlob(image, VIPS_META_PHOTOSHOP_NAME, block.substr(block.find('\0') + 1));
        image.remove(VIPS_META_IPTC_NAME);
    }
    if (input_.file().pageCount() > 1) {
        image.set(VIPS_META_PAGE_HEIGHT, result_.size.height);
    }
    return image;
}

std::string Saver::defaultOptions(const VImage& image) const {
    // Where the format has no alpha, the picture lies on white.
    std::string options =
        image.format() == VIPS_FORMAT_USHORT ? "background=65535" : "background=255";
    const bool replacesInput = name_.isSameFileAs(input_.file().name());
    // libvips' default quality of 75 would visibly undo a sharpening. Its 50 for HEIF would spoil a
    // file that replaces the only copy.
    if (format_.isOneOf("Jpeg|Webp") || (replacesInput && format_.isOneOf("Heif"))) {
        options += ",Q=90";
    }
    // JPEG 2000 and JPEG XL files do not say whether they were lossless, so one that replaces its
    // input is saved as lossless.
    if (!name_.hasOption("Q|distance") &&
        (format_.isOneOf("Webp") ? survey_.isLosslessWebp
                                 : replacesInput && format_.isOneOf("Jp2k|Jxl"))) {
        options += ",lossless";
    }
    return options + (format_.isOneOf("Tiff") ? tiffOptions(image) : "");
}

/// A TIFF stays as compact as it was, and is tiled if it was.
std::string Saver::tiffOptions(const VImage& image) const {
    const TiffPage* page = input_.file().tiffPage(0);
    if (page == nullptr) {
        return "";
    }
    std::string options = page->isTiled ? ",tile" : "";
    if (page->compression == COMPRESSION_NONE) {
        // ImageJ would take the pages of an uncompressed stack to follow each other without a gap.
        const bool isStack = input_.file().pageCount() > 1 &&
                             startsWith(page->bytesOf(TIFFTAG_IMAGEDESCRIPTION), "ImageJ=");
        options += isStack ? ",compression=packbits" : "";
    } else if (page->compression == COMPRESSION_JPEG && image.format() == VIPS_FORMAT_UCHAR &&
               image.bands() == result_.samples.colourBands() && !result_.samples.noData) {
        options += ",compression=jpeg,Q=90";
    } else {
        options +=
            page->compression == COMPRESSION_LZW ? ",compression=lzw" : ",compression=deflate";
        options += vips_band_format_isint(image.format()) != 0 ? "" : ",predictor=float";
    }
    // libvips chooses BigTIFF by itself only without compression, and leaves no room for tags.
    constexpr double SAFE_BYTES = 4e9;
    return options + (VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()) > SAFE_BYTES ? ",bigtiff" : "");
}

void Saver::write(const VImage& image, const std::string& options, const fs::path& path) const {
    VImage::call_option_string(format_.operation(), name_.optionsAfter(options).c_str(),
                               VImage::option()->set("in", image)->set("filename", path.c_str()));
}

/// Only the finished pixels tell whether the steps have left a fax black and white.
void Saver::repackIfBilevel(const VImage& image, const fs::path& path) const {
    if (!survey_.isBilevel || image.bands() != 1 || image.format() != VIPS_FORMAT_UCHAR ||
        !format_.isOneOf("Tiff|Png|Spng") || !name_.options.empty()) {
        return;
    }
    const char* allPages = format_.isPng() ? "" : "[n=-1]";
    if (const VImage saved = openSaved(path, allPages); ((saved > 0) & (saved < 255)).max() == 0) {
        const fs::path packed = path.native() + ".packed";
        write(openSaved(path, allPages),
              format_.isPng() ? "bitdepth=1" : "bitdepth=1,miniswhite,compression=ccittfax4",
              packed);
        fs::rename(packed, path);
    }
}

void Saver::addWhatLibvipsOmits(const Fitting& fitted, const fs::path& path) const {
    const Loader& file = input_.file();
    const std::string loader = keepsMetadata() ? loaderOf(input_.header()) : "";
    if (format_.isOneOf("Jpeg") && loader == "jpegload") {
        addJpegSegments(path, survey_.carried);
    } else if (format_.isPng()) {
        std::string chunks = loader == "pngload" ? survey_.carried : "";
        if (keepsMetadata() && !fitted.profile.empty() && !name_.hasOption("profile")) {
            chunks += pngChunkOfProfile(fitted.profile);
            chunks += survey_.colourCodes.empty() || !fitted.samples.isRgb
                          ? ""
                          : pngChunkOfCodes(survey_.colourCodes);
        }
        addPngChunks(path, chunks);
    } else if (const bool wasTiff = file.tiffPage(0) != nullptr;
               format_.isOneOf("Tiff") &&
               (wasTiff || result_.samples.hasDataBands() || result_.samples.noData)) {
        std::vector<TiffPage> pages;
        for (int page = 0; page < file.pageCount(); ++page) {
            pages.push_back(updatedFor(result_, fitted.image.format(), file.hasAllPages(),
                                       wasTiff ? *file.tiffPage(page) : TiffPage()));
            if (!keepsMetadata()) {
                pages.back().tags.clear();
            }
        }
        amendTiff(path, pages, wasTiff && !name_.hasOption("xres|yres|resunit"));
    }
}

/// Reading the file back tells what it holds, whatever this version of libvips can write.
void Saver::compareWithInput(const Fitting& fitted, const fs::path& path, Changes& changes) const {
    Survey saved;
    bool holdsAlpha = false;
    double largest = vips_image_get_format_max(fitted.image.format());
    if (const char* loader = format_.isOneOf("Raw|Csv|Matrix|Rad|Dz")
                                 ? nullptr
                                 : vips_foreign_find_load(path.c_str())) {
        // A file that libvips saves through ImageMagick keeps nothing but its pixels.
        if (!format_.isOneOf("Magick")) {
            saved = Survey::of(path, loader);
        }
        const bool isOdd = !saved.tiffPages.empty() && needsLibtiff(saved.tiffPages.front());
        const VImage header =
            isOdd ? TiffReader(path).read(saved.tiffPages.front()) : openSaved(path);
        saved.add(header);
        // Some formats leave out an alpha that is opaque everywhere.
        holdsAlpha = header.has_alpha() || format_.holdsAlpha() || format_.isOneOf("gif");
        largest = vips_image_get_format_max(header.format());
    }
    if (fitted.samples.hasAlpha && !holdsAlpha && !name_.hasOption("background")) {
        changes.dropped.emplace_back("the alpha");
    }
    const int bits = largest <= 255 ? 8 : 16;
    const int depth = result_.samples.depth;
    const bool keepsDepth = format_.holdsAnySamples() || format_.isPfm() ||
                            format_.isOneOf("Rad") || depth == CV_8U ||
                            (depth == CV_16U && bits == 16);
    if (!keepsDepth && !name_.hasOption("bitdepth")) {
        changes.losses.push_back(cv::format("its samples were scaled from 0..%g to %d bits",
                                            result_.samples.white, bits));
    }
    if (fitted.isConverted) {
        saved.extras.insert(COLOUR_PROFILE);
    }
    if (keepsMetadata()) {
        std::set_difference(survey_.extras.begin(), survey_.extras.end(), saved.extras.begin(),
                            saved.extras.end(), std::back_inserter(changes.dropped));
        changes.previews.assign(survey_.previews.begin(), survey_.previews.end());
    }
}

}  // namespace oclfilter
