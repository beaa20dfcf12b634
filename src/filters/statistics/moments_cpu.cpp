// These loops are plain enough for the compiler to vectorise, once for each SIMD target.

#include <cmath>
#include <mutex>

#include "cpu/channels.hpp"
#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "filters/statistics/kernel_text.hpp"
#include "filters/statistics/tallies.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/statistics/moments_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

using namespace kernel_text;

void addExtremes(const float* values, size_t count, Tally::Counter* counters) {
    uint32_t invertedLowest = 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t kept = std::isnan(values[i]) ? 0 : UINT32_MAX;
        invertedLowest = std::max(invertedLowest, ~keyOf(values[i]) & kept);
        highest = std::max(highest, keyOf(values[i]) & kept);
    }
    counters[INVERTED_LOWEST] = std::max<uint64_t>(counters[INVERTED_LOWEST], invertedLowest);
    counters[HIGHEST] = std::max<uint64_t>(counters[HIGHEST], highest);
}

/// With fewer than 2^16 values, the sum of their squares fits 64 bits.
void addSums(const float* values, size_t count, Ruler ruler, Tally::Counter* counters) {
    uint32_t samples = 0;
    uint64_t sum = 0;
    uint64_t squares = 0;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t kept = std::isnan(values[i]) ? 0 : UINT32_MAX;
        const uint32_t steps =
            stepsTo(ruler, as_float((as_uint(values[i]) & kept) | (as_uint(ruler.lowest) & ~kept)));
        samples -= kept;
        sum += steps;
        squares += uint64_t{steps} * steps;
    }
    counters[SAMPLES] += samples;
    counters[STEPS] += sum;
    counters[SQUARES_LOW] += squares % (1 << HALF_SQUARE_BITS);
    counters[SQUARES_HIGH] += squares >> HALF_SQUARE_BITS;
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(addExtremes);
HWY_EXPORT(addSums);

void Moments::count(const Sources<Mat>& sources, Rect area, Mat table) const {
    constexpr int CHUNK = 2048;
    const Mat image = sources.front().part(area);
    const auto add = [&](const float* values, int count, int channel, Counter* counters) {
        if (kind_ == Kind::EXTREMES) {
            return HWY_DYNAMIC_DISPATCH(addExtremes)(values, count, counters);
        }
        // The steps of an integer depth are its levels.
        const kernel_text::Ruler ruler =
            image.depth() == CV_32F
                ? kernel_text::rulerOf(sources.back().pixels.ptr<Counter>(channel))
                : kernel_text::Ruler{static_cast<float>(kernel_text::lowestOf(image.depth())), 0, 1,
                                     2};
        if (kernel_text::isFinite(ruler)) {
            HWY_DYNAMIC_DISPATCH(addSums)(values, count, ruler, counters);
        }
    };

    std::mutex mutex;
    table.setTo(0);
    cpu::forEachStrip(image.rows, image.cols * channels_, 1, [&](Range strip) {
        Mat own = Mat::zeros(table.size(), table.type());
        cpu::ChannelRows channels(image.type(), CHUNK);
        for (int y = strip.start; y < strip.end; ++y) {
            for (int x = 0; x < image.cols; x += CHUNK) {
                const int count = std::min(CHUNK, image.cols - x);
                channels.split(image.ptr(y, x), count);
                for (int channel = 0; channel < channels_; ++channel) {
                    std::array<float, CHUNK> values;
                    cpu::widen(channels[channel], image.depth(), values.data(), count);
                    add(values.data(), count, channel, own.ptr<Counter>(channel));
                }
            }
        }
        const std::lock_guard lock(mutex);
        merge(own, table);
    });
}

void Moments::merge(const Mat& part, Mat total) const {
    if (kind_ == Kind::SUMS) {
        return Tally::merge(part, total);
    }
    for (int y = 0; y < total.rows; ++y) {
        auto* keys = total.ptr<Counter>(y);
        std::transform(keys, keys + total.cols, part.ptr<Counter>(y), keys,
                       [](Counter a, Counter b) { return std::max(a, b); });
    }
}

}  // namespace cv::oclfilters
#endif
