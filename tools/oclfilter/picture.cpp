#include "picture.hpp"

#include <cfloat>
#include <cstring>

#include <opencv2/imgproc.hpp>

#include "bands.hpp"
#include "messages.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

VImage load(const FileName& name, const std::string& defaults) {
    const char* loader = vips_foreign_find_load(name.path.c_str());
    if (loader == nullptr) {
        throw vips::VError();
    }
    name.checkOptions(loader);
    vips_error_clear();
    VImage image;
    // Below this level, a damaged JPEG would load with gray in place of its pixels.
    VImage::call_option_string(
        loader, name.optionsAfter("fail_on=warning," + defaults).c_str(),
        VImage::option()->set("filename", name.path.c_str())->set("out", &image));
    // libvips counts a TIFF's pages only up to the first one that is cut off.
    if (matches(vips_error_buffer(), R"(TIFF\w+Directory)") && !matches(name.options, "fail.on")) {
        throw vips::VError();
    }
    return image;
}

int fieldOr(const VImage& image, const char* field, int ifAbsent) {
    return image.get_typeof(field) != 0 ? image.get_int(field) : ifAbsent;
}

bool wasLoadedBy(const VImage& image, const char* loader) {
    // A file in libvips' own format may name none.
    return image.get_typeof(VIPS_META_LOADER) != 0 &&
           std::strcmp(image.get_string(VIPS_META_LOADER), loader) == 0;
}

VImage asGrayOrRgb(VImage image) {
    if (image.coding() == VIPS_CODING_RAD) {
        return image.rad2float();
    }
    switch (image.guess_interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
    case VIPS_INTERPRETATION_LAB:
    case VIPS_INTERPRETATION_LABQ:
    case VIPS_INTERPRETATION_LABS:
    case VIPS_INTERPRETATION_XYZ:
        image = image
                    .colourspace(image.format() == VIPS_FORMAT_USHORT ? VIPS_INTERPRETATION_RGB16
                                                                      : VIPS_INTERPRETATION_sRGB)
                    .copy();
        image.remove(VIPS_META_ICC_NAME);
        return image;
    default:
        return image;
    }
}

/// libvips leaves the samples of a PGM or PPM in the range that its header gives.
VImage atFullScale(const VImage& image, double white) {
    const char* const field = "ppm-max-value";
    if (image.get_typeof(field) == 0) {
        return image;
    }
    const double largest = image.get_double(field);
    if (largest == white || largest <= 0) {
        return image;
    }
    VImage scaled = (image * (white / largest) + 0.5).cast(image.format()).copy();
    scaled.remove(field);
    return scaled;
}

/// Files of floats, and of signed or wide integers, do not say what their range is.
double guessWhite(const VImage& image) {
    const double brightest = (image < FLT_MAX).ifthenelse(image, 0).max();
    // Highlights may overshoot.
    constexpr double HEADROOM = 2;
    for (const double white : {1, 255, 65535}) {
        if (brightest <= HEADROOM * white && (white == 1 || brightest > white / 4)) {
            return white;
        }
    }
    return brightest;
}

/// The load options for every page that can be had. `omission` names the others.
std::string optionsFor(const FileName& name, bool wantsAllPages, std::string& omission) {
    const VImage header = load(name, "access=sequential");
    const bool isTurned = fieldOr(header, VIPS_META_ORIENTATION, 1) > 1;
    std::string options = isTurned ? "access=random" : "access=sequential";
    // From 8.17 on, libvips refuses a strip of over 50 MB, and takes libtiff's remarks on tags for
    // damage, as on cv::imwrite's alpha. A damaged strip is an error, but a tile only a warning.
    if (wasLoadedBy(header, "tiffload") && vips_version(1) >= 17) {
        options += header.get_typeof("tile-width") != 0 ? ",unlimited" : ",unlimited,fail_on=error";
    }
    // JPEG 2000 counts its resolutions as pages.
    const int pages = wasLoadedBy(header, "jp2kload") ? 1 : fieldOr(header, VIPS_META_N_PAGES, 1);
    if (pages <= 1 || matches(name.options, R"(\b(page|n)\s*=)")) {
        return options;
    }
    std::string reason = "the output's format holds one page";
    if (wantsAllPages) {
        try {
            load(name, options + ",n=-1");
            return options + ",n=-1";
        } catch (const vips::VError& error) {
            reason = error.what();
        }
    }
    omission = (pages == 2 ? "page 2 was" : cv::format("pages 2 to %d were", pages)) +
               " not filtered: " + reason;
    return options;
}

}  // namespace

Picture Picture::open(const FileName& name, bool wantsAllPages) {
    Picture picture;
    const std::string options = optionsFor(name, wantsAllPages, picture.omission);
    VImage image = load(name, options);
    const int pageHeight = vips_image_get_page_height(image.get_image());
    // libvips takes all float RGB for linear, but programs write what they display into a TIFF or
    // a PFM.
    picture.isLinear = (image.coding() == VIPS_CODING_RAD ||
                        image.interpretation() == VIPS_INTERPRETATION_scRGB) &&
                       !wasLoadedBy(image, "tiffload") && !wasLoadedBy(image, "ppmload");
    image = asGrayOrRgb(image);
    picture.storedFormat = image.format();
    if (image.format() == VIPS_FORMAT_UCHAR || image.format() == VIPS_FORMAT_USHORT) {
        picture.white = vips_image_get_format_max(image.format());
        image = atFullScale(image, picture.white);
    } else if (vips_band_format_iscomplex(image.format()) != 0) {
        throw std::runtime_error("its samples are complex numbers");
    } else {
        picture.white = picture.isLinear ? 1 : guessWhite(coloursOf(load(name, options)));
        image = image.format() == VIPS_FORMAT_SHORT ? image : image.cast(VIPS_FORMAT_FLOAT);
        if (hasAlpha(image.bands())) {
            const double opaque = guessWhite(load(name, options)[image.bands() - 1]);
            image = withAlphaOf(image, coloursOf(image), picture.white / opaque);
        }
    }
    for (int top = 0; top < image.height(); top += pageHeight) {
        picture.pages.push_back(image.crop(0, top, image.width(), pageHeight).autorot());
    }
    return picture;
}

int Picture::type() const {
    const VImage& image = pages.front();
    const int depth = image.format() == VIPS_FORMAT_UCHAR    ? CV_8U
                      : image.format() == VIPS_FORMAT_USHORT ? CV_16U
                      : image.format() == VIPS_FORMAT_SHORT  ? CV_16S
                                                             : CV_32F;
    if (image.bands() > CV_CN_MAX) {
        throw std::runtime_error(
            cv::format("it has %d channels; the limit is %d", image.bands(), CV_CN_MAX));
    }
    return CV_MAKETYPE(depth, image.bands());
}

void readRows(const VImage& page, int top, cv::Mat& rows) {
    // A decoder's cache holds only so many rows.
    constexpr int AT_ONCE = 16;
    const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
        vips_region_new(page.get_image()), g_object_unref);
    for (int row = 0; row < rows.rows; row += AT_ONCE) {
        cv::Mat part = rows.rowRange(row, std::min(row + AT_ONCE, rows.rows));
        const VipsRect area{0, top + row, part.cols, part.rows};
        if (vips_region_prepare(region.get(), &area) != 0) {
            throw std::runtime_error(std::string(vips_error_buffer()) +
                                     "put [fail_on=none] after the name to use what can be read");
        }
        copySwappingRedAndBlue(
            cv::Mat(part.size(), part.type(), VIPS_REGION_ADDR(region.get(), 0, area.top),
                    VIPS_REGION_LSKIP(region.get())),
            part);
    }
}

void copySwappingRedAndBlue(const cv::Mat& from, cv::Mat& to) {
    if (from.channels() != 3 && from.channels() != 4) {
        from.copyTo(to);
        return;
    }
    to.create(from.size(), from.type());
    // cvtColor only moves the samples, but takes no signed ones.
    const int type = from.depth() == CV_16S ? CV_16UC(from.channels()) : from.type();
    cv::cvtColor(cv::Mat(from.size(), type, from.data, from.step),
                 cv::Mat(to.size(), type, to.data, to.step),
                 from.channels() == 3 ? cv::COLOR_RGB2BGR : cv::COLOR_RGBA2BGRA);
}

}  // namespace oclfilter
