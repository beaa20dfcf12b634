#include "filters/canny/canny.hpp"

#include "cpu/strips.hpp"
#include "filters/derivative/derivative.hpp"
#include "opencv2/oclfilters/edges.hpp"
#include "run/run.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

/// The derivatives of this aperture are scaled down, to fit 16 bits.
constexpr int WIDEST_APERTURE = 7;

void checkThresholds(const Arguments& arguments, double threshold1, double threshold2) {
    arguments.checkNotNan("threshold1", threshold1);
    arguments.checkNotNan("threshold2", threshold2);
}

}  // namespace

Ridges::Ridges(Size size, int channels, const CannySettings& settings)
    : image_(Point(), size),
      channels_(channels),
      isEuclidean_(settings.isEuclidean),
      fitsOneKernel_(channels == 1 && settings.aperture == 3) {
    const double scale = settings.aperture == WIDEST_APERTURE ? 1.0 / 16 : 1;
    const auto limitOf = [&](double threshold) {
        threshold *= scale;
        if (isEuclidean_ && threshold > 0) {
            threshold = std::pow(std::min<double>(threshold, INT16_MAX), 2);
        }
        return static_cast<int>(std::floor(std::clamp<double>(threshold, INT_MIN, INT_MAX)));
    };
    limits_ = {limitOf(std::min(settings.threshold1, settings.threshold2)),
               limitOf(std::max(settings.threshold1, settings.threshold2))};
    for (int axis = 0; settings.aperture && axis < 2; ++axis) {
        derivatives_.push_back(
            Derivative::sobel(Arguments("Canny"), 1 - axis, axis, *settings.aperture, scale)
                .operation(CV_8U, CV_16SC(channels)));
    }
}

Rect Ridges::needs(int /*source*/, Rect area) const {
    const Rect slopes = expanded(area, {1, 1}) & image_;
    return derivatives_.empty() ? slopes : derivatives_.front()->needs(0, slopes) & image_;
}

Leases Ridges::scratch(Size target) const {
    return Leases::of(target + Size(2, 2), CV_16SC(channels_),
                      static_cast<int>(derivatives_.size()));
}

template <class Image>
void Ridges::computeSteps(const Sources<Image>& sources, const Target<Image>& target) const {
    const Rect area = expanded(target.area(), {1, 1}) & image_;
    const auto markBy = [&](const Image& dx, const Image& dy) {
        mark({dx, area.tl(), image_.size(), BORDER_REPLICATE},
             {dy, area.tl(), image_.size(), BORDER_REPLICATE}, target);
    };
    if (derivatives_.empty()) {
        return markBy(sources[0].part(area), sources[1].part(area));
    }
    const Sources<Image> image{sources.front().withBorder(BORDER_REPLICATE)};
    const Temporary<Image> dx(area.size(), CV_16SC(channels_));
    const Temporary<Image> dy(area.size(), CV_16SC(channels_));
    derivatives_[0]->compute(image, {dx.image(), area.tl()});
    derivatives_[1]->compute(image, {dy.image(), area.tl()});
    markBy(dx.image(), dy.image());
}

void Ridges::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    cpu::forEachTile(target, {4096, 24},
                     [&](const Target<Mat>& tile) { computeSteps(sources, tile); });
}

void Ridges::compute(const Sources<device::Image>& sources,
                     const Target<device::Image>& target) const {
    if (fitsOneKernel_) {
        const Source<device::Image> image = sources.front().withBorder(BORDER_REPLICATE);
        mark(image, image, target);
    } else {
        computeSteps(sources, target);
    }
}

void checkAperture(const Arguments& arguments, int aperture) {
    if (aperture != FILTER_SCHARR &&
        (aperture < 3 || aperture > WIDEST_APERTURE || aperture % 2 == 0)) {
        arguments.refuse(format("apertureSize is %d; use 3, 5, 7 or FILTER_SCHARR", aperture));
    }
}

Sequence cannyPasses(Size size, int channels, const CannySettings& settings) {
    Sequence passes =
        Sequence::of(std::make_shared<Ridges>(size, channels, settings), settings.aperture ? 1 : 2);
    passes.chain(std::make_shared<Hysteresis>(size));
    return passes;
}

void detail::Canny(InputArray image, OutputArray edges, double threshold1, double threshold2,
                   int apertureSize, bool L2gradient) {
    const Arguments arguments("Canny");
    const Input input = arguments.imageOfAnyDepth("image", image);
    arguments.checkType("image", input.type(), input.depth() == CV_8U, "CV_8U");
    checkThresholds(arguments, threshold1, threshold2);
    checkAperture(arguments, apertureSize);
    run(arguments,
        cannyPasses(input.size(), input.channels(),
                    {threshold1, threshold2, L2gradient, apertureSize}),
        {input}, edges, WHOLE_IMAGES);
}

void detail::Canny(InputArray dx, InputArray dy, OutputArray edges, double threshold1,
                   double threshold2, bool L2gradient) {
    const Arguments arguments("Canny");
    const Input across = arguments.imageOfAnyDepth("dx", dx);
    const Input down = arguments.imageOfAnyDepth("dy", dy);
    arguments.checkType("dx", across.type(), across.depth() == CV_16S, "CV_16S");
    arguments.checkType("dy", down.type(), down.type() == across.type(), "the type of dx");
    arguments.checkSameSize("dy", down.size(), "dx", across.size());
    checkThresholds(arguments, threshold1, threshold2);
    run(arguments,
        cannyPasses(across.size(), across.channels(),
                    {threshold1, threshold2, L2gradient, std::nullopt}),
        {across, down}, edges, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
