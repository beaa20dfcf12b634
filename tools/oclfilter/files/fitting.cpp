#include "files/fitting.hpp"

#include "files/loader.hpp"
#include "formats/profiles.hpp"
#include "pixels/images.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

VImage asRgb(const VImage& colours) {
    return colours.bands() == 1 ? VImage::bandjoin({colours, colours, colours}) : colours;
}

/// Applies a conversion that takes only RGB.
template <class Convert>
VImage throughRgb(const VImage& colours, const Convert& convert) {
    const VImage converted = convert(asRgb(colours));
    return colours.bands() == 1 ? converted[1] : converted;
}

}  // namespace

void Fitting::fitTo(const Format& format, VipsBandFormat stored, Changes& changes) {
    fitBands(format, changes);
    fitDepth(format, stored, changes);
    fitProfile(format, changes);
    if (format.isOneOf("Rad")) {
        // Left to itself, libvips 8.18 would save the numbers of 8-bit sRGB.
        image = samples.withoutAlpha(image).colourspace(VIPS_INTERPRETATION_scRGB).float2rad();
    }
}

void Fitting::fitBands(const Format& format, Changes& changes) {
    if (samples.hasDataBands() && !format.holdsAnyBands()) {
        const int all = samples.bands;
        samples.isRgb = all >= 3;
        samples.hasAlpha = all == samples.colourBands() + 1 && format.holdsAlpha();
        samples.opaque = samples.white;
        if (samples.hasAlpha) {
            changes.remarks.push_back(cv::format("band %d was saved as alpha", all));
        } else if (samples.bands = samples.colourBands(); samples.bands < all) {
            image = image.extract_band(0, VImage::option()->set("n", samples.bands));
            changes.dropped.push_back(samples.bands + 1 == all
                                          ? cv::format("band %d", all)
                                          : cv::format("bands %d to %d", samples.bands + 1, all));
        }
    }
    if (!samples.isRgb && (format.holdsOnlyRgb() || format.isOneOf("Rad"))) {
        convertToRgb();
    }
}

void Fitting::fitDepth(const Format& format, VipsBandFormat stored, Changes& changes) {
    if (format.isOneOf("Rad") && samples.isLinear) {
        image = labelled(image, VIPS_INTERPRETATION_scRGB);
        return;
    }
    if (format.isPfm()) {
        image = samples.withoutAlpha(image) / samples.white;
        image = turnsPfmOver() ? image.copy_memory().flipver() : image;
        // From 8.15 on, libvips converts anything but scRGB, which must have three channels.
        if (vips_version(1) >= 15) {
            image = labelled(asRgb(image), VIPS_INTERPRETATION_scRGB);
            return;
        }
    } else if (!samples.isFullScale()) {
        const bool isNarrow = samples.depth == CV_8U || samples.depth == CV_16U;
        if (!format.holdsAnySamples() || (isNarrow && samples.hasAlpha)) {
            convertTo16Bits();
        } else if (isNarrow) {
            changes.remarks.push_back(cv::format("its samples still run from 0 to %g, in %d bits",
                                                 samples.white, 8 * CV_ELEM_SIZE1(samples.depth)));
        } else {
            image = roundedTo(stored, image);
            // libvips would write signed integers into a FITS file as unsigned ones.
            const bool isSigned =
                vips_band_format_isint(stored) != 0 && vips_band_format_isuint(stored) == 0;
            image = isSigned && format.isOneOf("Fits") ? image.cast(VIPS_FORMAT_FLOAT) : image;
        }
    }
    label();
}

void Fitting::fitProfile(const Format& format, Changes& changes) {
    if (profile.empty()) {
        return;
    }
    if (format.holdsProfile()) {
        profile = profileFitting(profile, samples.isRgb);
        return;
    }
    const std::string ofRgb = profileFitting(std::exchange(profile, ""), true);
    if (!ofRgb.empty() && vips_band_format_isuint(image.format()) != 0 && !samples.hasDataBands()) {
        const bool isDeep = image.format() == VIPS_FORMAT_USHORT;
        const auto toSrgb = [&](const VImage& rgb) {
            VImage tagged =
                labelled(rgb, isDeep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB);
            setBlob(tagged, VIPS_META_ICC_NAME, ofRgb);
            return tagged.icc_transform(
                "srgb", VImage::option()->set("depth", isDeep ? 16 : 8)->set("embedded", true));
        };
        image = samples.withAlphaOf(image, throughRgb(samples.withoutAlpha(image), toSrgb));
        label();
        changes.losses.emplace_back("its colours were converted to sRGB");
        isConverted = true;
    }
}

void Fitting::convertTo16Bits() {
    const VImage colours = samples.withoutAlpha(image);
    const auto withGamma = [](const VImage& light) {
        return labelled(light, VIPS_INTERPRETATION_scRGB).colourspace(VIPS_INTERPRETATION_RGB16);
    };
    image = samples.withAlphaOf(
        image,
        samples.isLinear ? throughRgb(colours, withGamma)
                         : roundedTo(VIPS_FORMAT_USHORT, colours * (65535 / samples.white)),
        65535 / samples.opaque);
}

void Fitting::convertToRgb() {
    image = samples.withAlphaOf(image, asRgb(samples.withoutAlpha(image)));
    samples.isRgb = true;
    samples.bands += 2;
}

void Fitting::label() {
    const bool isDeep = image.format() == VIPS_FORMAT_USHORT;
    image = labelled(image, samples.isRgb
                                ? (isDeep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB)
                                : (isDeep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W));
}

}  // namespace oclfilter
