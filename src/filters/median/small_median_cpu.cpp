#include "core/geometry.hpp"
#include "cpu/rank_keys.hpp"
#include "cpu/strips.hpp"
#include "filters/median/median.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/median/small_median_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rank_keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

// These must match opencl/median/median_small.cl. The compiler drops what no result needs.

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

template <size_t LOW, size_t HIGH, class V, size_t COUNT>
HWY_INLINE void orderIfThere(std::array<V, COUNT>& v) {
    if constexpr (HIGH < COUNT) {
        order(v[LOW], v[HIGH]);
    }
}

/// Batcher's network for 7 values. Without the missing ones it is the shortest for fewer too.
template <class V, size_t COUNT>
HWY_INLINE std::array<V, COUNT> sorted(std::array<V, COUNT> v) {
    orderIfThere<0, 1>(v);
    orderIfThere<2, 3>(v);
    orderIfThere<4, 5>(v);
    orderIfThere<0, 2>(v);
    orderIfThere<1, 3>(v);
    orderIfThere<4, 6>(v);
    orderIfThere<1, 2>(v);
    orderIfThere<5, 6>(v);
    orderIfThere<0, 4>(v);
    orderIfThere<1, 5>(v);
    orderIfThere<2, 6>(v);
    orderIfThere<2, 4>(v);
    orderIfThere<3, 5>(v);
    orderIfThere<1, 2>(v);
    orderIfThere<3, 4>(v);
    orderIfThere<5, 6>(v);
    return v;
}

/// The elements whose row and column add up to SUM, in rising order.
template <size_t SUM, class V, size_t SIDE>
HWY_INLINE auto diagonal(const std::array<std::array<V, SIDE>, SIDE>& m) {
    constexpr size_t FIRST = SUM < SIDE ? 0 : SUM - (SIDE - 1);
    std::array<V, SUM + 1 - 2 * FIRST> v;
    HWY_UNROLL(7)
    for (size_t i = 0; i < v.size(); ++i) {
        v[i] = m[FIRST + i][SUM - FIRST - i];
    }
    return sorted(v);
}

/// `m` is sorted both ways.
template <class V, size_t SIDE>
HWY_INLINE V medianOf(const std::array<std::array<V, SIDE>, SIDE>& m) {
    if constexpr (SIDE == 3) {
        return middleOf(m[0][2], m[1][1], m[2][0]);
    } else if constexpr (SIDE == 5) {
        const V below = hn::Max(hn::Max(m[0][3], m[1][2]), hn::Max(m[2][1], m[3][0]));
        const V above = hn::Min(hn::Min(m[1][4], m[2][3]), hn::Min(m[3][2], m[4][1]));
        return middleOf(below, diagonal<4>(m)[2], above);
    } else {
        const V a = hn::Max(hn::Max(hn::Max(m[0][4], m[1][3]), hn::Max(m[2][2], m[3][1])), m[4][0]);
        const auto b = diagonal<5>(m);
        const auto c = diagonal<6>(m);
        const auto d = diagonal<7>(m);
        const V e = hn::Min(hn::Min(hn::Min(m[2][6], m[3][5]), hn::Min(m[4][4], m[5][3])), m[6][2]);
        // a to e are the five middle diagonals. Each term below is at most the median, and one of
        // them equals it: test_median.cpp tries all 3432 such matrices of zeros and ones.
        const V withMiddle = hn::Min(
            c[3], hn::Max(hn::Max(a, d[0]), hn::Max(hn::Min(b[4], e), hn::Min(b[5], d[1]))));
        const V others = hn::Max(hn::Min(hn::Min(a, d[2]), e), hn::Min(hn::Min(b[5], c[4]), d[0]));
        return hn::Max(hn::Max(hn::Max(b[3], c[2]), hn::Min(b[4], d[1])),
                       hn::Max(withMiddle, others));
    }
}

template <class V, size_t SIDE>
HWY_INLINE V medianOfLines(const std::array<V, SIDE>* lines) {
    std::array<std::array<V, SIDE>, SIDE> ranks;
    HWY_UNROLL(7)
    for (size_t rank = 0; rank < SIDE; ++rank) {
        HWY_UNROLL(7)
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
    HWY_UNROLL(7)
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
        HWY_UNROLL(10)
        for (size_t row = 0; row < lines.size(); ++row) {
            lines[row] = loadSorted<SIDE>(d, in + row * pitch + x, channels);
            if (row + 1 >= SIDE) {
                const size_t first = row + 1 - SIDE;
                hn::StoreU(samplesOf(d, medianOfLines(&lines[first])), d,
                           out + first * outPitch + x);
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
        (side == 3   ? filterTile<decltype(key), 3>
         : side == 5 ? filterTile<decltype(key), 5>
                     : filterTile<decltype(key), 7>)(keys, output);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(selectSmallMedians);

void SmallMedian::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // Narrow parts at the sides take the border, so that the rest can be read where it lies. They
    // hold a whole vector of any target, since a shorter row is done sample by sample.
    constexpr int RIM_COLS = 64;
    cpu::forEachTile(target, {4096, 32}, [&](const Target<Mat>& tile) {
        const int cols = tile.pixels.cols;
        const int rim = cols < 4 * RIM_COLS ? 0 : RIM_COLS;
        for (const Range part : {Range(0, rim), Range(rim, cols - rim), Range(cols - rim, cols)}) {
            if (!part.empty()) {
                const Target<Mat> band{tile.pixels.colRange(part),
                                       tile.origin + Point(part.start, 0)};
                const Mat keys = cpu::keysOf(sources.front(), expanded(band.area(), reach()));
                HWY_DYNAMIC_DISPATCH(selectSmallMedians)(side_, keys, band.pixels);
            }
        }
    });
}

}  // namespace cv::oclfilters
#endif
