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

/// The taps of one output, with weights in whole units. Unused taps have a zero weight and point to
/// the first tap's row, so that they are safe to load.
template <class Sample, size_t TAPS>
struct ShortTaps {
    std::array<const Sample*, TAPS> rows{};
    std::array<uint16_t, TAPS> weights{};

    template <class RowAt>
    ShortTaps(const TapTable& table, int output, const RowAt& rowAt) {
        size_t count = 0;
        for (int tap = 0; tap < table.taps(); ++tap) {
            if (const float weight = table.weights(tap)[output]; weight != 0) {
                rows[count] = rowAt(table.first()[output] + tap);
                weights[count++] =
                    static_cast<uint16_t>(weight * static_cast<float>(1 << table.fractionBits()));
            }
        }
        std::fill(rows.begin() + count, rows.end(), rows.front());
    }

    template <class D>
    HWY_INLINE hn::Vec<D> sum(D d, size_t at) const {
        auto total = hn::Zero(d);
        HWY_UNROLL(5)
        for (size_t tap = 0; tap < TAPS; ++tap) {
            const auto samples = hn::LoadU(hn::Rebind<Sample, D>(), rows[tap] + at);
            if constexpr (std::is_same_v<Sample, uint8_t>) {
                total =
                    hn::Add(total, hn::Mul(hn::Set(d, weights[tap]), hn::PromoteTo(d, samples)));
            } else {
                total = hn::Add(total, hn::Mul(hn::Set(d, weights[tap]), samples));
            }
        }
        return total;
    }
};

// The rows of the `next` output are fetched meanwhile, half by each of these two.

template <size_t TAPS>
void sumDown(ShortTaps<uint8_t, TAPS> taps, uint16_t* out, size_t count,
             ShortTaps<uint8_t, TAPS> next) {
    forEachVectorGroup<uint16_t, VECTORS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        for (size_t tap = 0; tap < TAPS / 2; ++tap) {
            hwy::Prefetch(next.rows[tap] + at);
        }
        HWY_UNROLL(4)
        for (size_t v = 0; v < decltype(vectors)::value; ++v) {
            hn::StoreU(taps.sum(d, at + v * hn::Lanes(d)), d, out + at + v * hn::Lanes(d));
        }
    });
}

template <size_t TAPS>
void sumAcross(ShortTaps<uint16_t, TAPS> taps, int bits, bool tiesUp, uint8_t* out, size_t count,
               ShortTaps<uint8_t, TAPS> next) {
    forEachVectorGroup<uint16_t, VECTORS>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        for (size_t tap = TAPS / 2; tap < TAPS; ++tap) {
            hwy::Prefetch(next.rows[tap] + at);
        }
        const hn::RebindToSigned<decltype(d)> shorts;
        const hn::Rebind<uint8_t, decltype(d)> bytes;
        const auto underHalf = hn::Set(d, (1 << (bits - 1)) - (tiesUp ? 0 : 1));
        const auto oddBit = hn::Set(d, tiesUp ? 0 : 1);
        HWY_UNROLL(4)
        for (size_t v = 0; v < decltype(vectors)::value; ++v) {
            const auto sum = taps.sum(d, at + v * hn::Lanes(d));
            const auto bias = hn::Add(underHalf, hn::And(hn::ShiftRightSame(sum, bits), oddBit));
            const auto rounded = hn::BitCast(shorts, hn::ShiftRightSame(hn::Add(sum, bias), bits));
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
    HWY_UNROLL(4)
    for (; pixel * channels + SPARE_BYTES <= count * channels; pixel += atOnce) {
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, from + pixel * stride), order), d,
                   out + pixel * channels);
    }
#endif
    for (; pixel < count; ++pixel) {
        std::copy_n(from + pixel * stride, channels, out + pixel * channels);
    }
}

template <size_t TAPS>
void sumStrip(const TapTable& x, const TapTable& y, const Source<Mat>& source,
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
            const ShortTaps<uint8_t, TAPS> next(y, std::min(row + 1, area.br().y - 1), rowAt);
            sumDown<TAPS>({y, row, rowAt}, columns.data(), pixels.size() * channels, next);

            // Each output near an edge has weights of its own.
            for (int at = band.start, end = 0; at < band.end; at = end) {
                const bool isEven = at >= x.evenRun().start && at < x.evenRun().end;
                end = isEven ? std::min(x.evenRun().end, band.end) : at + 1;
                const int stride = x.mostStep() * channels;
                sumAcross<TAPS>({x, at, columnAt}, bits, tiesUp, filtered.data(),
                                (end - at - 1) * stride + channels, next);
                keepEvery(stride, channels, filtered.data(), output.ptr(row - area.y, at - area.x),
                          end - at);
            }
        }
    }
}

}  // namespace

void sumStripInShorts(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& strip, bool tiesUp) {
    const auto sum =
        std::max(x.taps(), y.taps()) <= 2 ? sumStrip<2> : sumStrip<cpu::MAX_SHORT_TAPS>;
    sum(x, y, source, strip, tiesUp);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumStripInShorts);

bool cpu::canSumInShorts(const TapTable& x, const TapTable& y, int channels) {
    constexpr int MOST_UNEVEN = 4;
    const int bits = x.fractionBits() + y.fractionBits();
    return channels <= 4 && std::max(x.taps(), y.taps()) <= MAX_SHORT_TAPS && bits >= 1 &&
           bits <= 8 && x.mostStep() >= 2 && x.length() - x.evenRun().size() <= MOST_UNEVEN;
}

void cpu::sumInShorts(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& strip, bool tiesUp) {
    HWY_DYNAMIC_DISPATCH(sumStripInShorts)(x, y, source, strip, tiesUp);
}

}  // namespace cv::oclfilters
#endif
