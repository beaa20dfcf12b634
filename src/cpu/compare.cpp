// These loops are plain enough for the compiler to vectorise, once for each target.

#include "cpu/compare.hpp"

#include <opencv2/imgproc.hpp>

#include "cpu/depth.hpp"
#include "cpu/strips.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/compare.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// `rule` gives an output from a sample of each image.
template <class Sample, class Rule>
void forEachSample(const Mat& first, const Mat& second, Mat& output, Rule rule) {
    const Size size = cpu::inLongestRows(output, first, second);
    const size_t count = size.width * output.channels();
    for (int y = 0; y < size.height; ++y) {
        const auto* __restrict a = first.ptr<Sample>(y);
        const auto* __restrict b = second.ptr<Sample>(y);
        auto* __restrict out = output.ptr<Sample>(y);
        HWY_UNROLL(4)
        for (size_t i = 0; i < count; ++i) {
            out[i] = rule(a[i], b[i]);
        }
    }
}

}  // namespace

void thresholdSamples(const Mat& image, double level, double maxval, int type, Mat output) {
    cpu::withSample(image.depth(), [&](auto zero) HWY_ATTR {
        using Sample = decltype(zero);
        const auto limit = cpu::toSample<Sample>(level);
        const auto high = cpu::toSample<Sample>(maxval);
        const auto with = [&](auto rule) HWY_ATTR {
            forEachSample<Sample>(image, image, output,
                                  [=](Sample x, Sample /*same*/) HWY_ATTR { return rule(x); });
        };
        // A level below an integer depth's range has every sample above it, even the lowest.
        if (std::is_integral_v<Sample> && level < limit && type != THRESH_TRUNC) {
            const Sample fill = type == THRESH_BINARY ? high : zero;
            const bool keeps = type == THRESH_TOZERO;
            return with([=](Sample x) HWY_ATTR { return keeps ? x : fill; });
        }
        switch (type) {
        case THRESH_BINARY:
            return with([=](Sample x) HWY_ATTR { return x > limit ? high : Sample{}; });
        case THRESH_BINARY_INV:
            return with([=](Sample x) HWY_ATTR { return x <= limit ? high : Sample{}; });
        case THRESH_TRUNC:
            return with([=](Sample x) HWY_ATTR { return limit < x ? limit : x; });
        case THRESH_TOZERO:
            return with([=](Sample x) HWY_ATTR { return x > limit ? x : Sample{}; });
        default:
            return with([=](Sample x) HWY_ATTR { return x <= limit ? x : Sample{}; });
        }
    });
}

void thresholdDifferences(const Mat& image, const Mat& means, double level, double maxval, int type,
                          Mat output) {
    cpu::withSample(image.depth(), [&](auto zero) HWY_ATTR {
        using Sample = decltype(zero);
        using Difference = std::conditional_t<sizeof(Sample) == 1, int16_t, decltype(zero - zero)>;
        const auto limit = cpu::toSample<Difference>(level);
        const auto high = cpu::toSample<Sample>(maxval);
        if (type == THRESH_BINARY) {
            forEachSample<Sample>(image, means, output, [=](Sample x, Sample mean) HWY_ATTR {
                return static_cast<Difference>(x - mean) > limit ? high : Sample{};
            });
        } else {
            forEachSample<Sample>(image, means, output, [=](Sample x, Sample mean) HWY_ATTR {
                return static_cast<Difference>(x - mean) <= limit ? high : Sample{};
            });
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(thresholdSamples);
HWY_EXPORT(thresholdDifferences);

void cpu::threshold(const Mat& image, double level, double maxval, int type, Mat output) {
    HWY_DYNAMIC_DISPATCH(thresholdSamples)(image, level, maxval, type, std::move(output));
}

void cpu::thresholdDifference(const Mat& image, const Mat& means, double level, double maxval,
                              int type, Mat output) {
    HWY_DYNAMIC_DISPATCH(thresholdDifferences)
    (image, means, level, maxval, type, std::move(output));
}

}  // namespace cv::oclfilters
#endif
