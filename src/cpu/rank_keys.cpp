#include "cpu/rank_keys.hpp"

#include <algorithm>
#include <limits>

#include "cpu/bordered_line.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rank_keys.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

// These loops are plain enough for the compiler to vectorise, once for each target.
HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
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

template <class Key>
void changeRows(Mat& image, bool toKeys) {
    const size_t count = size_t{1} * image.cols * image.channels();
    // The largest key has the bits of a NaN.
    const Key lastNumber = toKeys ? INFINITY_BITS<Key> : MAGNITUDE<Key>;
    for (int y = 0; y < image.rows; ++y) {
        Key* row = image.ptr<Key>(y);
        for (size_t i = 0; i < count; ++i) {
            row[i] = (row[i] & MAGNITUDE<Key>) > lastNumber ? MAGNITUDE<Key> : flipNegative(row[i]);
        }
    }
}

}  // namespace

void changeFloatBits(Mat& image, bool toKeys) {
    if (image.depth() == CV_32F) {
        changeRows<int32_t>(image, toKeys);
    } else if (image.depth() == CV_64F) {
        changeRows<int64_t>(image, toKeys);
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(changeFloatBits);

void cpu::samplesToKeys(Mat image) {
    HWY_DYNAMIC_DISPATCH(changeFloatBits)(image, true);
}

void cpu::keysToSamples(Mat image) {
    HWY_DYNAMIC_DISPATCH(changeFloatBits)(image, false);
}

Mat cpu::keysOf(const Source<Mat>& source, Rect area) {
    const bool isHeld = (area & Rect(source.origin, source.pixels.size())) == area;
    if (isHeld && source.pixels.depth() < CV_32F) {
        return source.pixels(area - source.origin);
    }
    Mat keys(area.size(), source.pixels.type());
    copyExtended(source, area.tl(), keys);
    samplesToKeys(keys);
    return keys;
}

}  // namespace cv::oclfilters
#endif
