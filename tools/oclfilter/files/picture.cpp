#include "files/picture.hpp"

#include <cfloat>

#include "formats/tiff_rows.hpp"
#include "pixels/images.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

/// Maps mark holes with the end of the range of floats or doubles, and their no-data tag often
/// rounds that number.
constexpr double NEARLY_LARGEST = 3.4e38;

/// The name of a colour space that must be converted, or null.
const char* foreignSpaceOf(const VImage& image) {
    switch (image.guess_interpretation()) {
    case VIPS_INTERPRETATION_CMYK:
        return "CMYK";
    case VIPS_INTERPRETATION_LAB:
    case VIPS_INTERPRETATION_LABQ:
    case VIPS_INTERPRETATION_LABS:
        return "Lab";
    case VIPS_INTERPRETATION_XYZ:
        return "XYZ";
    default:
        return nullptr;
    }
}

VImage asGrayOrRgb(const VImage& image) {
    if (image.coding() == VIPS_CODING_RAD) {
        return image.rad2float();
    }
    return foreignSpaceOf(image) == nullptr
               ? image
               : image.colourspace(image.format() == VIPS_FORMAT_USHORT ? VIPS_INTERPRETATION_RGB16
                                                                        : VIPS_INTERPRETATION_sRGB);
}

/// libvips leaves the samples of a PGM or PPM in the range that its header gives.
VImage atFullScale(const VImage& image) {
    const char* const field = "ppm-max-value";
    if (!hasField(image, field) || image.format() == VIPS_FORMAT_FLOAT) {
        return image;
    }
    const double white = vips_image_get_format_max(image.format());
    const double largest = image.get_double(field);
    if (largest == white || largest <= 0) {
        return image;
    }
    VImage scaled = (image * (white / largest) + 0.5).cast(image.format()).copy();
    scaled.remove(field);
    return scaled;
}

/// Files of floats, and of signed or wide integers, do not say what their range is.
double guessWhite(double brightest) {
    // Highlights may overshoot.
    constexpr double HEADROOM = 2;
    for (const double white : {1, 255, 65535}) {
        if (brightest <= HEADROOM * white && (white == 1 || brightest > white / 4)) {
            return white;
        }
    }
    return brightest;
}

}  // namespace

Picture::Picture(const FileName& name, const Wishes& wishes)
    : file_(name, wishes.allPages, wishes.fitsInto) {
    const VImage stored = file_.open()(0);
    if (vips_band_format_iscomplex(stored.format()) != 0) {
        throw std::runtime_error("its samples are complex numbers");
    }
    if (stored.bands() > CV_CN_MAX) {
        throw std::runtime_error(
            cv::format("it has %d bands; the limit is %d", stored.bands(), CV_CN_MAX));
    }
    header_ = atFullScale(asGrayOrRgb(stored)).autorot();
    storedFormat_ = header_.format();
    asRead_.size = {header_.width(), header_.height()};
    Samples& samples = asRead_.samples = samplesOf(stored, header_);
    samples.noData = wishes.noData.value_or(samples.noData);
    if (samples.noData && std::isfinite(*samples.noData)) {
        samples.noData = std::abs(*samples.noData) > NEARLY_LARGEST
                             ? std::copysign(FLT_MAX, *samples.noData)
                             : static_cast<float>(*samples.noData);
    }
    // A reduced image that is stored under a TIFF's page takes that page's tags.
    cv::Size whole = file_.tiffPage(0) != nullptr ? file_.tiffPage(0)->size : file_.storedSize();
    if (fieldOr(stored, VIPS_META_ORIENTATION, 1) > 4) {
        std::swap(whole.width, whole.height);
        header_ =
            header_.copy(VImage::option()->set("xres", stored.yres())->set("yres", stored.xres()));
    }
    asRead_.placement.resample(whole, asRead_.size);
    if (const char* space = foreignSpaceOf(stored)) {
        losses_.push_back(cv::format("its %s colours were converted to sRGB", space));
    }
    if (samples.depth != CV_8U && samples.depth != CV_16U && !samples.isLinear) {
        measureRange();
    }
}

Samples Picture::samplesOf(const VImage& stored, const VImage& converted) const {
    Samples samples;
    samples.depth = depthFor(converted.format());
    samples.bands = converted.bands();
    samples.areWhole = vips_band_format_isint(converted.format()) != 0;
    samples.isRgb = samples.bands >= 3;
    samples.hasAlpha = (samples.bands == 2 || samples.bands == 4) && !file_.survey().marksNoAlpha;
    // libvips takes all float RGB for linear, but programs write what they display into a TIFF or
    // a PFM.
    samples.isLinear = (stored.coding() == VIPS_CODING_RAD ||
                        stored.interpretation() == VIPS_INTERPRETATION_scRGB) &&
                       !matches(loaderOf(stored), "tiffload|ppmload");
    samples.white = samples.isLinear ? 1 : vips_image_get_format_max(converted.format());
    if (const TiffPage* page = file_.tiffPage(0)) {
        samples.isRgb =
            samples.isRgb && page->photometric > PHOTOMETRIC_MINISBLACK &&
            (page->photometric != PHOTOMETRIC_SEPARATED || foreignSpaceOf(stored) != nullptr);
        samples.hasAlpha = samples.bands == samples.colourBands() + 1 &&
                           !page->extraSamples.empty() &&
                           page->extraSamples.front() != EXTRASAMPLE_UNSPECIFIED;
        samples.noData = page->noData();
        if (needsLibtiff(*page)) {
            samples.white = std::ldexp(1, page->bits) - 1;
        }
    } else if (matches(loaderOf(stored), "fitsload|matload|analyzeload") ||
               stored.interpretation() == VIPS_INTERPRETATION_MULTIBAND) {
        samples.isRgb = samples.bands == 3;
        samples.hasAlpha = false;
    }
    samples.opaque = samples.white;
    return samples;
}

void Picture::measureRange() {
    Samples& samples = asRead_.samples;
    // The lowest and the highest sample of each band, apart from holes.
    std::vector<double> lows(samples.bands);
    std::vector<double> highs(samples.bands);
    const Pages pages = open();
    for (int page = 0; page < file_.pageCount(); ++page) {
        const VImage values = pages(page);
        const VImage isNumber = values.abs() < NEARLY_LARGEST;
        const VImage isData = samples.noData && std::isfinite(*samples.noData)
                                  ? isNumber & (values != *samples.noData)
                                  : isNumber;
        const VImage table = isData.ifthenelse(values, 0).stats();
        for (int band = 0; band < samples.bands; ++band) {
            lows[band] = std::min(lows[band], *VIPS_MATRIX(table.get_image(), 0, band + 1));
            highs[band] = std::max(highs[band], *VIPS_MATRIX(table.get_image(), 1, band + 1));
        }
    }
    const double brightest =
        *std::max_element(highs.begin(), highs.end() - (samples.hasAlpha ? 1 : 0));
    samples.white = guessWhite(brightest);
    samples.opaque = !samples.hasAlpha     ? samples.white
                     : highs.back() <= 2   ? 1
                     : highs.back() <= 255 ? 255
                                           : std::max(samples.white, highs.back());
    constexpr double LARGEST_EXACT = 1 << 24;
    if (storedFormat_ == VIPS_FORMAT_DOUBLE ||
        (samples.areWhole &&
         std::max(brightest, -*std::min_element(lows.begin(), lows.end())) >= LARGEST_EXACT)) {
        losses_.emplace_back("its samples were rounded to 32-bit floats");
    }
}

Pages Picture::open() const {
    return [stored = file_.open(), samples = asRead_.samples](int page) {
        VImage image = atFullScale(asGrayOrRgb(stored(page))).autorot();
        if (const double hole = samples.noData.value_or(0); std::abs(hole) == FLT_MAX) {
            image = (hole < 0 ? image < -NEARLY_LARGEST : image > NEARLY_LARGEST)
                        .ifthenelse(hole, image);
        }
        return image.cast(samples.format());
    };
}

void Picture::readRows(const VImage& page, int top, cv::Mat& rows) const {
    // A decoder's cache holds only so many rows.
    constexpr int AT_ONCE = 16;
    const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
        vips_region_new(page.get_image()), g_object_unref);
    for (int row = 0; row < rows.rows; row += AT_ONCE) {
        cv::Mat part = rows.rowRange(row, std::min(row + AT_ONCE, rows.rows));
        const VipsRect area{0, top + row, part.cols, part.rows};
        if (vips_region_prepare(region.get(), &area) != 0) {
            throw std::runtime_error(file_.explained(vips::VError()));
        }
        asRead_.samples.copyReordered(
            cv::Mat(part.size(), part.type(), VIPS_REGION_ADDR(region.get(), 0, area.top),
                    VIPS_REGION_LSKIP(region.get())),
            part);
    }
}

}  // namespace oclfilter
