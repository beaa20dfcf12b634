#include "pixels/samples.hpp"

#include <opencv2/imgproc.hpp>

namespace oclfilter {

using vips::VImage;

VipsBandFormat Samples::format() const {
    return depth == CV_8U    ? VIPS_FORMAT_UCHAR
           : depth == CV_16U ? VIPS_FORMAT_USHORT
           : depth == CV_16S ? VIPS_FORMAT_SHORT
                             : VIPS_FORMAT_FLOAT;
}

void Samples::copyReordered(const cv::Mat& from, cv::Mat& to) const {
    if (!isRgb || bands > 4) {
        from.copyTo(to);
        return;
    }
    to.create(from.size(), from.type());
    // cvtColor only moves the samples, but takes no signed ones.
    const int moved = depth == CV_16S ? CV_16UC(bands) : type();
    cv::cvtColor(cv::Mat(from.size(), moved, from.data, from.step),
                 cv::Mat(to.size(), moved, to.data, to.step),
                 bands == 3 ? cv::COLOR_RGB2BGR : cv::COLOR_RGBA2BGRA);
}

VImage Samples::withoutAlpha(const VImage& image) const {
    return hasAlpha ? image.extract_band(0, VImage::option()->set("n", image.bands() - 1)) : image;
}

VImage Samples::withAlphaOf(const VImage& image, const VImage& colours, double alphaScale) const {
    return hasAlpha ? colours.bandjoin(
                          roundedTo(colours.format(), image[image.bands() - 1] * alphaScale))
                    : colours;
}

int depthFor(VipsBandFormat format) {
    return format == VIPS_FORMAT_UCHAR    ? CV_8U
           : format == VIPS_FORMAT_USHORT ? CV_16U
           : format == VIPS_FORMAT_SHORT  ? CV_16S
                                          : CV_32F;
}

VImage roundedTo(VipsBandFormat format, const VImage& image) {
    return (vips_band_format_isint(format) != 0 ? image.rint() : image).cast(format);
}

}  // namespace oclfilter
