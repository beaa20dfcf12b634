// Every source column is summed down and across, as for a filter that keeps the size, and the
// outputs are then picked from those. That wastes sums, but no vector ever gathers.

#include "filters/resize/short_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/short_sums.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr size_t VECTORS = 4;
constexpr int SPARE_BYTES = 16;

/// The taps of one output that have a weight, in whole units.
template <class Sample>
struct ShortTaps {
    std::array<const Sample*, TapTable::MAX_TAPS> rows;
    std::array<uint16_t, TapTable::MAX_TAPS> weights;
    size_t count = 0;

    template <class RowAt>
    ShortTaps(const TapTable& table, int output, const RowAt& rowAt) {
        for (int tap = 0; tap < table.taps(); ++tap) {
            if (const float weight = table.weights(tap)[output]; weight != 0) {
                rows[count] = rowAt(table.first()[output] + tap);
                weights[count++] =
                    static_cast<uint16_t>(weight * static_cast<float>(1 << table.fractionBits()));
            }
        }
    }

    template <size_t COUNT, class D>
    HWY_INLINE std::array<hn::Vec<D>, COUNT> sum(D d, size_t at) const {
        auto sums = zeroVectors<COUNT>(d);
        for (size_t tap = 0; tap < count; ++tap) {
            const auto weight = hn::Set(d, weights[tap]);
            HWY_UNROLL(4)
            for (size_t v = 0; v < COUNT; ++v) {
                const auto samples =
                    hn::LoadU(hn::Rebind<Sample, D>(), rows[tap] + at + v * hn::Lanes(d));
                if constexpr (std::is_same_v<Sample, uint8_t>) {
                    sums[v] = hn::Add(sums[v], hn::Mul(weight, hn::PromoteTo(d, samples)));
                } else {
                    sums[v] = hn::Add(sums[v], hn::Mul(weight, samples));
                }
            }
        }
        return sums;
    }
};

void sumDown(const ShortTaps<uint8_t>& taps, uint16_t* out, size_t count) {
    forEachVectorGroup<uint16_t, VECTORS>(count, [&](auto d, auto vectors, size_t at) HWY_ATTR {
        const auto sums = taps.sum<decltype(vectors)::value>(d, at);
        HWY_UNROLL(4)
        for (size_t v = 0; v < sums.size(); ++v) {
            hn::StoreU(sums[v], d, out + at + v * hn::Lanes(d));
        }
    });
}

/// Meanwhile the memory would be idle, so this fetches the rows that come `next`.
void sumAcross(const ShortTaps<uint16_t>& taps, int bits, bool tiesUp, uint8_t* out, size_t count,
               const ShortTaps<uint8_t>& next) {
    forEachVectorGroup<uint16_t, VECTORS>(
        count, [&, bits, tiesUp, out](auto d, auto vectors, size_t at) HWY_ATTR {
            for (size_t tap = 0; tap < next.count; ++tap) {
                hwy::Prefetch(next.rows[tap] + at);
            }
            const auto sums = taps.sum<decltype(vectors)::value>(d, at);
            const hn::RebindToSigned<decltype(d)> shorts;
            const hn::Rebind<uint8_t, decltype(d)> bytes;
            HWY_UNROLL(4)
            for (size_t v = 0; v < sums.size(); ++v) {
                const auto isOdd = hn::And(hn::ShiftRightSame(sums[v], bits), hn::Set(d, 1));
                const auto half =
                    hn::Add(hn::Set(d, (1 << (bits - 1)) - 1), tiesUp ? hn::Set(d, 1) : isOdd);
                const auto rounded =
                    hn::BitCast(shorts, hn::ShiftRightSame(hn::Add(sums[v], half), bits));
                hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, out + at + v * hn::Lanes(d));
            }
        });
}

/// Copies `count` pixels that lie `stride` bytes apart. It may read SPARE_BYTES past the last.
void keepEvery(size_t stride, size_t channels, const uint8_t* from, uint8_t* out, size_t count) {
    size_t pixel = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::CappedTag<uint8_t, SPARE_BYTES> d;
    const size_t atOnce = (SPARE_BYTES - channels) / stride + 1;
    std::array<uint8_t, SPARE_BYTES> places{};
    for (size_t i = 0; i < atOnce * channels; ++i) {
        places[i] = i / channels * stride + i % channels;
    }
    const auto order = hn::LoadU(d, places.data());
    for (; pixel * channels + SPARE_BYTES <= count * channels; pixel += atOnce) {
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, from + pixel * stride), order), d,
                   out + pixel * channels);
    }
#endif
    for (; pixel < count; ++pixel) {
        std::copy_n(from + pixel * stride, channels, out + pixel * channels);
    }
}

}  // namespace

void sumStripInShorts(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& strip, bool tiesUp) {
    // The sums of a band stay in the first-level cache.
    constexpr int BAND_SAMPLES = 6144;
    const int channels = strip.pixels.channels();
    const int bits = x.fractionBits() + y.fractionBits();
    const int bandCols = x.outputsWithin(BAND_SAMPLES / channels);
    const int samples = (x.advance(std::min(bandCols, strip.pixels.cols)) + x.taps()) * channels;
    std::vector<uint16_t> columns(samples);
    std::vector<uint8_t> filtered(samples + SPARE_BYTES);

    const Rect area = strip.area();
    Mat output = strip.pixels;
    for (int row = area.y; row < area.br().y; ++row) {
        for (int left = area.x; left < area.br().x; left += bandCols) {
            const Range band(left, std::min(left + bandCols, area.br().x));
            const Range pixels = x.needs(band);
            const auto rowAt = [&](int sourceRow) {
                return source.pixels.ptr(sourceRow - source.origin.y,
                                         pixels.start - source.origin.x);
            };
            const auto columnAt = [&](int pixel) {
                return &columns[(pixel - pixels.start) * channels];
            };
            sumDown({y, row, rowAt}, columns.data(), pixels.size() * channels);

            const ShortTaps<uint8_t> next(y, std::min(row + 1, area.br().y - 1), rowAt);
            // Each output near an edge has weights of its own.
            for (int at = band.start, end = 0; at < band.end; at = end) {
                end = std::min(at == std::max(x.evenRun().start, band.start)
                                   ? std::max(x.evenRun().end, at + 1)
                                   : at + 1,
                               band.end);
                const int stride = x.mostStep() * channels;
                sumAcross({x, at, columnAt}, bits, tiesUp, filtered.data(),
                          (end - at - 1) * stride + channels, next);
                keepEvery(stride, channels, filtered.data(), output.ptr(row - area.y, at - area.x),
                          end - at);
            }
        }
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumStripInShorts);

bool cpu::canSumInShorts(const TapTable& x, const TapTable& y, int channels) {
    constexpr int MOST_UNEVEN = 4;
    const int bits = x.fractionBits() + y.fractionBits();
    return channels <= 4 && bits >= 1 && bits <= 8 && x.mostStep() >= 2 &&
           x.length() - x.evenRun().size() <= MOST_UNEVEN;
}

void cpu::sumInShorts(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& strip, bool tiesUp) {
    HWY_DYNAMIC_DISPATCH(sumStripInShorts)(x, y, source, strip, tiesUp);
}

}  // namespace cv::oclfilters
#endif
