#pragma once

#include <optional>

#include <opencv2/core.hpp>
#include <vips/vips8>

namespace oclfilter {

/// What the numbers of a picture mean.
struct Samples {
    int depth = CV_8U;
    int bands = 1;
    bool isRgb = false;     ///< The first three bands are red, green and blue.
    bool hasAlpha = false;  ///< The last band is opacity.
    bool areWhole = true;   ///< They are saved as integers, even if pipelines take them as floats.
    bool isLinear = false;  ///< The values are light, with no gamma.
    double white = 255;
    double opaque = 255;
    std::optional<double> noData;  ///< The value that marks a hole in a map. It may be NaN.

    [[nodiscard]] int type() const { return CV_MAKETYPE(depth, bands); }
    [[nodiscard]] int colourBands() const { return isRgb ? 3 : 1; }

    /// Whether some bands are measurements, such as infrared or a second stain.
    [[nodiscard]] bool hasDataBands() const { return bands > colourBands() + (hasAlpha ? 1 : 0); }

    /// Whether its integers have the range that every viewer expects.
    [[nodiscard]] bool isFullScale() const {
        return depth == CV_8U ? white == 255 : depth == CV_16U && white == 65535;
    }

    [[nodiscard]] VipsBandFormat format() const;

    /// Copies pixels from the file's order to OpenCV's BGR, or back.
    void copyReordered(const cv::Mat& from, cv::Mat& to) const;

    [[nodiscard]] vips::VImage withoutAlpha(const vips::VImage& image) const;

    /// These colours, with the alpha of `image` times `alphaScale` if there is any.
    [[nodiscard]] vips::VImage withAlphaOf(const vips::VImage& image, const vips::VImage& colours,
                                           double alphaScale = 1) const;
};

/// The depth in which pipelines take such samples.
int depthFor(VipsBandFormat format);

/// Rounds and saturates, where a plain cast would round down.
vips::VImage roundedTo(VipsBandFormat format, const vips::VImage& image);

}  // namespace oclfilter
