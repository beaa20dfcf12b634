#include "cpu/bordered_line.hpp"
#include "cpu/rank_keys.hpp"
#include "cpu/strips.hpp"
#include "filters/median/median.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/median/small_median_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

// The twins of these are in opencl/median_small.cl. The compiler drops what no result needs.

template <class V>
HWY_INLINE void order(V& low, V& high) {
    const V smaller = hn::Min(low, high);
    high = hn::Max(low, high);
    low = smaller;
}

template <class V>
HWY_INLINE V middleOf(V a, V b, V c) {
    return hn::Max(hn::Min(a, b), hn::Min(hn::Max(a, b), c));
}

template <class V, size_t SIDE>
HWY_INLINE std::array<V, SIDE> sorted(std::array<V, SIDE> v) {
    order(v[0], v[1]);
    if constexpr (SIDE == 3) {
        order(v[1], v[2]);
        order(v[0], v[1]);
    } else {
        order(v[3], v[4]);
        order(v[2], v[4]);
        order(v[2], v[3]);
        order(v[1], v[4]);
        order(v[0], v[3]);
        order(v[0], v[2]);
        order(v[1], v[3]);
        order(v[1], v[2]);
    }
    return v;
}

/// `m` is sorted both ways.
template <class V, size_t SIDE>
HWY_INLINE V medianOf(const std::array<std::array<V, SIDE>, SIDE>& m) {
    if constexpr (SIDE == 3) {
        return middleOf(m[0][2], m[1][1], m[2][0]);
    } else {
        const V below = hn::Max(hn::Max(m[0][3], m[1][2]), hn::Max(m[2][1], m[3][0]));
        const V above = hn::Min(hn::Min(m[1][4], m[2][3]), hn::Min(m[3][2], m[4][1]));
        const V middle = sorted<V, SIDE>({m[0][4], m[1][3], m[2][2], m[3][1], m[4][0]})[2];
        return middleOf(below, middle, above);
    }
}

template <size_t SIDE, class D, class Key>
HWY_INLINE auto loadSorted(D d, const Key* first, size_t stride) {
    std::array<hn::Vec<D>, SIDE> line;
    HWY_UNROLL(5)
    for (size_t i = 0; i < SIDE; ++i) {
        line[i] = hn::LoadU(d, first + i * stride);
    }
    return sorted(line);
}

template <class Key, size_t SIDE>
void filterTile(const Mat& keys, Mat& output) {
    const size_t channels = keys.channels();
    const size_t pitch = keys.step1();
    // Row r has the sample of rank r from each column of the window.
    Mat columns(SIDE, keys.cols, keys.type());
    auto* ranked = columns.ptr<Key>();
    const size_t width = keys.cols * channels;

    for (int y = 0; y < output.rows; ++y) {
        const auto* top = keys.ptr<Key>(y);
        forEachVector<Key>(width, [=](auto d, size_t x) HWY_ATTR {
            const auto column = loadSorted<SIDE>(d, top + x, pitch);
            HWY_UNROLL(5)
            for (size_t rank = 0; rank < SIDE; ++rank) {
                hn::StoreU(column[rank], d, ranked + rank * width + x);
            }
        });
        auto* out = output.ptr<Key>(y);
        forEachVector<Key>(output.cols * channels, [=](auto d, size_t x) HWY_ATTR {
            std::array<std::array<hn::Vec<decltype(d)>, SIDE>, SIDE> window;
            HWY_UNROLL(5)
            for (size_t rank = 0; rank < SIDE; ++rank) {
                window[rank] = loadSorted<SIDE>(d, ranked + rank * width + x, channels);
            }
            hn::StoreU(medianOf(window), d, out + x);
        });
    }
}

}  // namespace

void selectSmallMedians(int side, const Mat& keys, Mat output) {
    cpu::withKey(keys.depth(), [&](auto key) HWY_ATTR {
        (side == 3 ? filterTile<decltype(key), 3> : filterTile<decltype(key), 5>)(keys, output);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(selectSmallMedians);

void SmallMedian::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // The window's rows and their sorted columns should stay in the first-level cache.
    constexpr int ROW_BYTES = 3072;
    const Size most(std::max(ROW_BYTES / CV_ELEM_SIZE(type_), 16), 32);
    cpu::forEachTile(target, most, [&](const Target<Mat>& tile) {
        const Rect area = expanded(tile.area(), reach());
        const Mat keys(area.size(), type_);
        cpu::copyExtended(sources.front(), area.tl(), keys);
        cpu::samplesToKeys(keys);
        HWY_DYNAMIC_DISPATCH(selectSmallMedians)(side_, keys, tile.pixels);
        cpu::keysToSamples(tile.pixels);
    });
}

}  // namespace cv::oclfilters
#endif
