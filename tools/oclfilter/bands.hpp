#pragma once

#include <vips/vips8>

/// The channels of a picture. The last of two or four is alpha.
namespace oclfilter {

constexpr bool hasAlpha(int channels) {
    return channels == 2 || channels == 4;
}

inline vips::VImage coloursOf(const vips::VImage& image) {
    return hasAlpha(image.bands())
               ? image.extract_band(0, vips::VImage::option()->set("n", image.bands() - 1))
               : image;
}

/// These colours, with the alpha of `image` times `alphaScale` if it has any.
inline vips::VImage withAlphaOf(const vips::VImage& image, const vips::VImage& colours,
                                double alphaScale = 1) {
    if (!hasAlpha(image.bands())) {
        return colours;
    }
    const vips::VImage alpha = image[image.bands() - 1] * alphaScale;
    const bool isWhole = vips_band_format_isint(colours.format()) != 0;
    return colours.bandjoin((isWhole ? alpha.rint() : alpha).cast(colours.format()));
}

}  // namespace oclfilter
