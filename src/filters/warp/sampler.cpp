#include "filters/warp/sampler.hpp"

#include <numeric>

#include <opencv2/imgproc.hpp>

#include "core/interpolation.hpp"
#include "cpu/depth.hpp"

namespace cv::oclfilters {
namespace {

std::shared_ptr<const Mat> weightsOf(const Sampler& sampler) {
    Mat_<double> weights = Mat::zeros(1 << sampler.stepBits(), sampler.taps, CV_64F);
    weights(0, sampler.lead()) = 1;
    for (int step = 1; step < weights.rows; ++step) {
        for (int tap = 0; tap < weights.cols; ++tap) {
            const double distance = tap - sampler.lead() - 1.0 * step / weights.rows;
            weights(step, tap) = sampler.taps == 4 ? cubic(distance, -0.75) : lanczos(distance, 4);
        }
        const double total = std::accumulate(weights[step], weights[step] + weights.cols, 0.0);
        std::for_each(weights[step], weights[step] + weights.cols,
                      [=](double& weight) { weight /= total; });
    }
    return std::make_shared<Mat>(Mat_<float>(weights));
}

}  // namespace

Sampler Sampler::of(const Arguments& arguments, const char* name, int method, int borderMode,
                    const Scalar& blank) {
    // By cv::InterpolationFlags. As in imgproc, INTER_AREA is linear here.
    constexpr std::array TAPS{1, 2, 4, 2, 8, 2, 1};
    if (method < 0 || method >= static_cast<int>(TAPS.size())) {
        arguments.refuse(format(
            "%s has the method %d; use INTER_NEAREST, INTER_LINEAR, INTER_CUBIC or INTER_LANCZOS4",
            name, method));
    }
    const int border = borderMode & ~BORDER_ISOLATED;
    if (border < BORDER_CONSTANT || border > BORDER_TRANSPARENT) {
        arguments.refuse(
            format("the border is %d; use BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, "
                   "BORDER_WRAP, BORDER_REFLECT_101 or BORDER_TRANSPARENT",
                   borderMode));
    }
    const int taps = TAPS[method];
    if (border == BORDER_TRANSPARENT) {
        return {taps, taps > 2 ? BORDER_REFLECT_101 : BORDER_REPLICATE, true, {}};
    }
    return {taps, border, false, blank};
}

const std::shared_ptr<const Mat>& Sampler::weights() const {
    // Never destroyed: the threads of a static FrameQueue may outlive them.
    if (taps == 4) {
        static const auto& cubicWeights = *new auto(weightsOf(*this));
        return cubicWeights;
    }
    static const auto& lanczosWeights = *new auto(weightsOf(*this));
    return lanczosWeights;
}

Mat Sampler::blankPixel(int type) const {
    Mat_<double> values(1, CV_MAT_CN(type));
    for (int channel = 0; channel < values.cols; ++channel) {
        // Adding zero turns -0 into what a sum of such taps gives.
        values(channel) = cpu::asStored(blank[channel % 4], CV_MAT_DEPTH(type)) + 0.0;
    }
    Mat pixel;
    values.convertTo(pixel, CV_MAT_DEPTH(type));
    return pixel.reshape(values.cols);
}

Range Sampler::reads(double low, double high, int length) const {
    // One more on each side makes up for the rounding of positions.
    const int first = cvFloor(std::clamp<double>(low, -FAR, FAR)) - lead() - 1;
    const int last = cvFloor(std::clamp<double>(high, -FAR, FAR)) - lead() + taps + 1;
    const Axis axis = Axis::make(0, length, length, border);
    const int from = axis.index(first);
    const int to = axis.index(last);
    if (border == BORDER_WRAP) {
        return to - from == last - first ? Range(from, to + 1) : Range(0, length);
    }
    // Reflected, the coordinates run from `from` to `to` and turn at the edges. Going by the first
    // pixel takes from + to steps, and likewise for the last.
    const int way = axis.period > 0 ? last - first : -1;
    return {from + to <= way ? 0 : std::min(from, to),
            2 * (length - 1) - from - to <= way ? length : std::max(from, to) + 1};
}

}  // namespace cv::oclfilters
