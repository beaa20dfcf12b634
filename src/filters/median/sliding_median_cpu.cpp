// Each column of the tile has a histogram of the window's rows, and the window's own histogram
// gains one column and loses one per pixel. All are cumulative, so the median's bin is a count of
// lanes and takes no branch.

#include "core/geometry.hpp"
#include "cpu/rank_keys.hpp"
#include "cpu/strips.hpp"
#include "filters/median/bisection.hpp"
#include "filters/median/median.hpp"
#include "filters/median/ranked_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/median/sliding_median_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rank_keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr int BINS = SlidingMedian::BINS;

template <class Count>
struct alignas(64) Histogram {
    std::array<Count, BINS> upTo{};
};

/// The histogram of one sample in this bin, or of none for BINS.
template <class Count>
const Count* histogramOf(int bin) {
    static constexpr auto STEP = [] {
        std::array<Count, 2 * BINS> step{};
        for (int i = BINS; i < 2 * BINS; ++i) {
            step[i] = 1;
        }
        return step;
    }();
    return STEP.data() + BINS - bin;
}

/// Finds the bin of each median in one row, and how many of the window's samples in that bin come
/// before it. Bins lie `stride` apart. Above the first row of outputs, `leaving` is null.
template <class Count>
void slideRow(const uchar* entering, const uchar* leaving, int stride, int side,
              std::vector<Histogram<Count>>& columns, uchar* medianBins, int* residues) {
    const hn::ScalableTag<Count> d;
    const Histogram<Count> none;
    // Offset, so that exactly the bins below the median's are negative.
    Histogram<Count> window;
    window.upTo.fill(static_cast<Count>(-1 - side * side / 2));

    for (int x = 0, width = static_cast<int>(columns.size()); x < width; ++x) {
        const auto* added = histogramOf<Count>(entering[x * stride]);
        const auto* removed = histogramOf<Count>(leaving != nullptr ? leaving[x * stride] : BINS);
        Count* column = columns[x].upTo.data();
        const Count* dropped = (x < side ? none : columns[x - side]).upTo.data();
        size_t bin = 0;
        HWY_UNROLL(8)
        for (size_t i = 0; i < BINS; i += hn::Lanes(d)) {
            const auto change = hn::Sub(hn::LoadU(d, added + i), hn::LoadU(d, removed + i));
            const auto newest = hn::Add(hn::Load(d, column + i), change);
            hn::Store(newest, d, column + i);
            const auto counts =
                hn::Add(hn::Load(d, &window.upTo[i]), hn::Sub(newest, hn::Load(d, dropped + i)));
            hn::Store(counts, d, &window.upTo[i]);
            bin += hn::CountTrue(d, countable(hn::Lt(counts, hn::Zero(d))));
        }
        medianBins[x] = static_cast<uchar>(bin);
        residues[x] = bin > 0 ? -1 - window.upTo[bin - 1] : side * side / 2;
    }
}

/// Calls `deliver(y, medianBins, residues)` for each row of outputs.
template <class Count, class Deliver>
void slide(const Mat& bins, int channel, int side, const Deliver& deliver) {
    std::vector<Histogram<Count>> columns(bins.cols);
    std::vector<uchar> medianBins(bins.cols);
    std::vector<int> residues(bins.cols);
    for (int y = 0; y < bins.rows; ++y) {
        slideRow(bins.ptr(y) + channel, y < side ? nullptr : bins.ptr(y - side) + channel,
                 bins.channels(), side, columns, medianBins.data(), residues.data());
        if (y >= side - 1) {
            deliver(y - side + 1, &medianBins[side - 1], &residues[side - 1]);
        }
    }
}

/// The rank of the window's sample in `bin` that has `residue` others of them before it.
HWY_INLINE size_t scanBin(const cpu::RankedTile& tile, int bin, size_t residue, Point corner,
                          int side) {
    const hn::CappedTag<uint16_t, cpu::RankedTile::SCAN_LANES> d;
    for (size_t rank = bin * tile.binSize;; rank += hn::Lanes(d)) {
        const auto dx = hn::Sub(hn::LoadU(d, &tile.xs[rank]), hn::Set(d, corner.x));
        const auto dy = hn::Sub(hn::LoadU(d, &tile.ys[rank]), hn::Set(d, corner.y));
        const auto inside = countable(hn::Lt(hn::Max(dx, dy), hn::Set(d, side)));
        const size_t count = hn::CountTrue(d, inside);
        if (residue < count) {
            std::array<uint8_t, 8> bytes{};
            hn::StoreMaskBits(d, inside, bytes.data());
            uint32_t lanes = bytes[0] | bytes[1] << 8;
            for (; residue > 0; --residue) {
                lanes &= lanes - 1;
            }
            return rank + hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
        }
        residue -= count;
    }
}

template <class Count>
void filterChannel(int side, const Mat& keys, int channel, Mat& output) {
    const int channels = keys.channels();
    if (keys.depth() == CV_8U) {
        slide<Count>(keys, channel, side, [&](int y, const uchar* bins, const int*) HWY_ATTR {
            uchar* out = output.ptr(y) + channel;
            for (int x = 0, width = output.cols; x < width; ++x) {
                out[x * channels] = bins[x];
            }
        });
        return;
    }
    const cpu::RankedTile tile(keys, channel);
    slide<Count>(tile.bins, 0, side, [&](int y, const uchar* bins, const int* residues) HWY_ATTR {
        cpu::withKey(keys.depth(), [&](auto key) HWY_ATTR {
            using Key = decltype(key);
            const hn::CappedTag<Key, 1> one;
            for (int x = 0; x < output.cols; ++x) {
                const size_t rank = scanBin(tile, bins[x], residues[x], {x, y}, side);
                const Key* median = keys.ptr<Key>(tile.ys[rank], tile.xs[rank]) + channel;
                output.ptr<Key>(y, x)[channel] =
                    hn::GetLane(samplesOf(one, hn::LoadU(one, median)));
            }
        });
    });
}

}  // namespace

void selectSlidingMedians(int side, const Mat& keys, Mat output) {
    const int bytes = SlidingMedian::countBytes(side);
    const auto filter = bytes == 1   ? filterChannel<int8_t>
                        : bytes == 2 ? filterChannel<int16_t>
                                     : filterChannel<int32_t>;
    for (int channel = 0; channel < keys.channels(); ++channel) {
        filter(side, keys, channel, output);
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(selectSlidingMedians);

void SlidingMedian::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const int depth = CV_MAT_DEPTH(type_);
    // Rows that are shorter than a vector would be bisected one sample at a time.
    const bool bisects = target.pixels.cols * target.pixels.elemSize() >= cpu::VECTOR_BYTES &&
                         depth < CV_32F && side_ <= cpu::MAX_BISECTED_SIDE;
    // For the histogram, a larger tile spends less time on its halo, but has more samples in each
    // bin to scan.
    const int most = depth == CV_8U ? std::max(384, 2 * side_) : std::max(96, side_);
    cpu::forEachTile(
        target, bisects ? Size(1024, 32) : Size(most, most), [&](const Target<Mat>& tile) {
            const Mat keys = cpu::keysOf(sources.front(), expanded(tile.area(), reach()));
            if (bisects) {
                cpu::bisectMedians(side_, keys, tile.pixels);
            } else {
                HWY_DYNAMIC_DISPATCH(selectSlidingMedians)(side_, keys, tile.pixels);
            }
        });
}

}  // namespace cv::oclfilters
#endif
