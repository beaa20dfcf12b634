#include "cpu/rank_keys.hpp"

#include <algorithm>
#include <limits>

#include "cpu/bordered_line.hpp"

namespace cv::oclfilters::cpu {
namespace {

template <class Key>
constexpr Key MAGNITUDE = std::numeric_limits<Key>::max();

template <class Key>
constexpr Key INFINITY_BITS = sizeof(Key) == 4 ? 0x7f800000 : 0x7ff0000000000000;

/// Negative floats fall as their bits rise. This is its own inverse.
template <class Key>
Key flipNegative(Key bits) {
    return bits < 0 ? bits ^ MAGNITUDE<Key> : bits;
}

template <class Change>
void changeFloatBits(Mat& image, const Change& change) {
    const int count = image.cols * image.channels();
    for (int y = 0; y < image.rows; ++y) {
        if (image.depth() == CV_32F) {
            auto* row = image.ptr<int32_t>(y);
            std::transform(row, row + count, row, change);
        } else if (image.depth() == CV_64F) {
            auto* row = image.ptr<int64_t>(y);
            std::transform(row, row + count, row, change);
        }
    }
}

}  // namespace

void samplesToKeys(Mat image) {
    changeFloatBits(image, [](auto bits) {
        using Key = decltype(bits);
        // The largest key has the bits of a NaN.
        return (bits & MAGNITUDE<Key>) > INFINITY_BITS<Key> ? MAGNITUDE<Key> : flipNegative(bits);
    });
}

void keysToSamples(Mat image) {
    changeFloatBits(image, [](auto key) { return flipNegative(key); });
}

Mat keysOf(const Source<Mat>& source, Rect area) {
    const bool isHeld = (area & Rect(source.origin, source.pixels.size())) == area;
    if (isHeld && source.pixels.depth() < CV_32F) {
        return source.pixels(area - source.origin);
    }
    Mat keys(area.size(), source.pixels.type());
    copyExtended(source, area.tl(), keys);
    samplesToKeys(keys);
    return keys;
}

}  // namespace cv::oclfilters::cpu
