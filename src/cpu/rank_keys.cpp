#include "cpu/rank_keys.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rank_keys.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rank_keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

void copyAsKeys(const uchar* samples, int depth, uchar* keys, size_t bytes) {
    cpu::withKey(depth, [=](auto key) HWY_ATTR {
        using Key = decltype(key);
        if constexpr (sizeof(Key) < sizeof(float)) {
            std::copy_n(samples, bytes, keys);
        } else {
            forEachVector<Key>(bytes / sizeof(Key), [=](auto d, size_t i) HWY_ATTR {
                const auto bits = hn::LoadU(d, reinterpret_cast<const Key*>(samples) + i);
                hn::StoreU(keysOfFloats(d, bits), d, reinterpret_cast<Key*>(keys) + i);
            });
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(copyAsKeys);

cpu::KeyLines::KeyLines(const Source<Mat>& source, int left, int width, const Mat& blank)
    : source_(source), line_(source, left, width), rows_(source.axisY()) {
    if (source.border == BORDER_CONSTANT) {
        Mat key = Mat::zeros(1, 1, source.pixels.type());
        if (!blank.empty()) {
            HWY_DYNAMIC_DISPATCH(copyAsKeys)(blank.data, blank.depth(), key.data, key.elemSize());
        }
        blanks_ = rowOf(key, width);
    }
}

void cpu::KeyLines::read(int y, uchar* keys) const {
    const Mat& pixels = source_.pixels;
    const auto pixelBytes = static_cast<ptrdiff_t>(pixels.elemSize());
    if (source_.border == BORDER_CONSTANT && !rows_.holds(y)) {
        std::copy_n(blanks_.data, blanks_.cols * pixelBytes, keys);
        return;
    }
    const uchar* row = pixels.ptr(rows_.index(y));
    line_.produce(keys, pixelBytes, [&](int column, size_t count, uchar* out) {
        HWY_DYNAMIC_DISPATCH(copyAsKeys)
        (row + column * pixelBytes, pixels.depth(), out, count * pixelBytes);
    });
    line_.complete<uchar>(keys, pixelBytes, blanks_.data);
}

Mat cpu::keysOf(const Source<Mat>& source, Rect area) {
    const bool isHeld = (area & Rect(source.origin, source.pixels.size())) == area;
    if (isHeld && source.pixels.depth() < CV_32F) {
        return source.pixels(area - source.origin);
    }
    const KeyLines lines(source, area.x, area.width);
    Mat keys(area.size(), source.pixels.type());
    for (int y = 0; y < area.height; ++y) {
        lines.read(area.y + y, keys.ptr(y));
    }
    return keys;
}

}  // namespace cv::oclfilters
#endif
