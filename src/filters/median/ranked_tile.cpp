#include "filters/median/ranked_tile.hpp"

#include <array>
#include <numeric>

#include "core/geometry.hpp"
#include "cpu/rank_keys.hpp"
#include "filters/median/median.hpp"

namespace cv::oclfilters::cpu {
namespace {

template <class Key>
struct Entry {
    Key key;
    uint16_t x;
    uint16_t y;

    [[nodiscard]] uint8_t digit(size_t place) const {
        const bool hasSign = std::is_signed_v<Key> && place == sizeof(Key) - 1;
        return static_cast<uint8_t>(key >> (8 * place)) ^ (hasSign ? 0x80 : 0);
    }
};

/// Several times as fast as std::sort, which would take most of the filter's time.
template <class Key>
void radixSort(std::vector<Entry<Key>>& entries) {
    std::vector<Entry<Key>> moved(entries.size());
    for (size_t place = 0; place < sizeof(Key); ++place) {
        std::array<uint32_t, 256> starts{};
        for (const Entry<Key>& entry : entries) {
            ++starts[entry.digit(place)];
        }
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const Entry<Key>& entry : entries) {
            moved[starts[entry.digit(place)]++] = entry;
        }
        entries.swap(moved);
    }
}

}  // namespace

RankedTile::RankedTile(const Mat& keys, int channel)
    : binSize(roundUp(ceilDiv(keys.size().area(), SlidingMedian::BINS), SCAN_LANES)),
      xs(SlidingMedian::BINS * binSize, INT16_MAX),
      ys(xs.size()),
      bins(keys.size()) {
    withKey(keys.depth(), [&](auto key) {
        using Key = decltype(key);
        std::vector<Entry<Key>> entries(keys.total());
        auto next = entries.begin();
        const int channels = keys.channels();
        for (int y = 0; y < keys.rows; ++y) {
            const Key* row = keys.ptr<Key>(y) + channel;
            for (int x = 0; x < keys.cols; ++x) {
                *next++ = {row[x * channels], static_cast<uint16_t>(x), static_cast<uint16_t>(y)};
            }
        }
        radixSort(entries);
        for (size_t rank = 0, bin = 0; rank < entries.size(); ++bin) {
            for (const size_t end = std::min(rank + binSize, entries.size()); rank < end; ++rank) {
                xs[rank] = entries[rank].x;
                ys[rank] = entries[rank].y;
                bins(entries[rank].y, entries[rank].x) = static_cast<uchar>(bin);
            }
        }
    });
}

}  // namespace cv::oclfilters::cpu
