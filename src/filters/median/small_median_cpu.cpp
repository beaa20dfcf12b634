#include "core/geometry.hpp"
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

// The twins of these are in opencl/median/median_small.cl. The compiler drops what no result needs.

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

template <class V, size_t SIDE>
HWY_INLINE V medianOfLines(const std::array<V, SIDE>* lines) {
    std::array<std::array<V, SIDE>, SIDE> ranks;
    HWY_UNROLL(5)
    for (size_t rank = 0; rank < SIDE; ++rank) {
        HWY_UNROLL(5)
        for (size_t i = 0; i < SIDE; ++i) {
            ranks[rank][i] = lines[i][rank];
        }
        ranks[rank] = sorted(ranks[rank]);
    }
    return medianOf(ranks);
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

template <class Key, size_t SIDE, int ROWS>
void filterRows(const Mat& keys, Mat& output, int top) {
    const size_t channels = keys.channels();
    const size_t pitch = keys.step1();
    const size_t outPitch = output.step1();
    const auto* in = keys.ptr<Key>(top);
    auto* out = output.ptr<Key>(top);
    forEachVector<Key>(output.cols * channels, [=](auto d, size_t x) HWY_ATTR {
        using Line = std::array<hn::Vec<decltype(d)>, SIDE>;
        std::array<Line, ROWS + SIDE - 1> lines;
        HWY_UNROLL(8)
        for (size_t row = 0; row < lines.size(); ++row) {
            lines[row] = loadSorted<SIDE>(d, in + row * pitch + x, channels);
            if (row + 1 >= SIDE) {
                const size_t first = row + 1 - SIDE;
                hn::StoreU(medianOfLines(&lines[first]), d, out + first * outPitch + x);
            }
        }
    });
}

template <class Key, size_t SIDE>
void filterTile(const Mat& keys, Mat& output) {
    constexpr int ROWS = 4;
    int top = 0;
    for (; top + ROWS <= output.rows; top += ROWS) {
        filterRows<Key, SIDE, ROWS>(keys, output, top);
    }
    for (; top < output.rows; ++top) {
        filterRows<Key, SIDE, 1>(keys, output, top);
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
    // Narrow parts at the sides take the border, so that the rest can be read where it lies.
    constexpr int RIM_COLS = 32;
    cpu::forEachTile(target, {4096, 32}, [&](const Target<Mat>& tile) {
        const int cols = tile.pixels.cols;
        const int rim = cols < 4 * RIM_COLS ? 0 : RIM_COLS;
        for (const Range part : {Range(0, rim), Range(rim, cols - rim), Range(cols - rim, cols)}) {
            if (!part.empty()) {
                const Target<Mat> band{tile.pixels.colRange(part),
                                       tile.origin + Point(part.start, 0)};
                const Mat keys = cpu::keysOf(sources.front(), expanded(band.area(), reach()));
                HWY_DYNAMIC_DISPATCH(selectSmallMedians)(side_, keys, band.pixels);
                cpu::keysToSamples(band.pixels);
            }
        }
    });
}

}  // namespace cv::oclfilters
#endif
