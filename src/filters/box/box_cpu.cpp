// These loops are plain enough for the compiler to vectorise, once for each SIMD target.

#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "filters/box/box.hpp"
#include "filters/box/column_sums.hpp"
#include "filters/box/fold.hpp"
#include "filters/box/prefix_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/box/box_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using Division = IntegerBox::Division;

template <class Out, class Value>
HWY_INLINE Out saturated(Value value) {
    if constexpr (std::is_integral_v<Out>) {
        using Limits = std::numeric_limits<Out>;
        value = std::min<Value>(std::max<Value>(value, Limits::min()), Limits::max());
    }
    return static_cast<Out>(value);
}

HWY_INLINE float toFloat(int32_t sum) {
    return static_cast<float>(sum);
}

/// Before AVX-512, no vector instruction converts 64-bit integers. But a sum has under 51 bits, so
/// adding it to the bits of this double gives their exact sum.
HWY_INLINE float toFloat(int64_t sum) {
    constexpr double BIAS = 0x1.8p52;
    Cv64suf biased;
    biased.f = BIAS;
    biased.i += sum;
    return static_cast<float>(biased.f - BIAS);
}

/// The nearest integer to the mean, or one next to it.
template <class Sum>
HWY_INLINE int estimateOf(Sum sum, IntegerBox::Divisor divisor) {
    constexpr float ROUNDER = 0x1.8p23F;
    constexpr int ROUNDER_BITS = 0x4b400000;
    Cv32suf rounded;
    rounded.f = toFloat(sum) * divisor.inverse + ROUNDER;
    return rounded.i - ROUNDER_BITS;
}

/// The exact remainder corrects the estimate.
/// A float output adds the remainder's share instead, which keeps a flat image flat.
template <class Out, class Sum>
HWY_INLINE Out meanOf(Sum sum, IntegerBox::Divisor divisor) {
    if constexpr (std::is_same_v<Out, double>) {
        return static_cast<double>(sum) / divisor.area;
    } else {
        const int estimate = estimateOf(sum, divisor);
        const auto rest = static_cast<int>(static_cast<uint32_t>(sum) -
                                           static_cast<uint32_t>(estimate) * divisor.area);
        if constexpr (std::is_same_v<Out, float>) {
            return static_cast<float>(estimate) + static_cast<float>(rest) * divisor.inverse;
        } else {
            // At a tie, an odd estimate moves to its even neighbour, and an even one stays.
            const int limit = (divisor.area - (estimate & 1)) >> 1;
            return saturated<Out>(estimate + (rest > limit ? 1 : 0) - (rest < -limit ? 1 : 0));
        }
    }
}

/// The prefix sums may overflow and wrap around, but the difference of two that lie a window apart
/// is still right.
template <class Out, class Prefix>
void storeRow(const Prefix* __restrict prefixes, size_t windowSamples, Division division,
              IntegerBox::Divisor divisor, Out* __restrict out, size_t count) {
    const auto sumAt = [&](size_t i) HWY_ATTR {
        return static_cast<std::make_signed_t<Prefix>>(prefixes[i + windowSamples] - prefixes[i]);
    };
    if (division == Division::ESTIMATED) {
        for (size_t i = 0; i < count; ++i) {
            out[i] = static_cast<Out>(estimateOf(sumAt(i), divisor));
        }
    } else if (division == Division::CORRECTED) {
        for (size_t i = 0; i < count; ++i) {
            out[i] = meanOf<Out>(sumAt(i), divisor);
        }
    } else {
        for (size_t i = 0; i < count; ++i) {
            out[i] = saturated<Out>(sumAt(i));
        }
    }
}

template <class Prefix>
void sumBand(const BoxWindow& whole, Division division, IntegerBox::Divisor divisor,
             const Source<Mat>& source, const Target<Mat>& band) {
    const Fold across =
        Fold::of(whole.size.width, whole.anchor.x, source.whole.width, source.border);
    const Fold down =
        Fold::of(whole.size.height, whole.anchor.y, source.whole.height, source.border);
    const BoxWindow window{{across.kept.size(), down.kept.size()},
                           whole.anchor - Point(across.kept.start, down.kept.start)};
    Mat output = band.pixels;
    const size_t channels = output.channels();
    const int lineWidth = output.cols + window.size.width - 1;
    const Point first = band.origin - window.anchor;
    const cpu::BorderedLine line(source, first.x, lineWidth);
    const cpu::BorderedRows rows(source);
    std::vector<int> columns(lineWidth * channels + cpu::PREFIX_BATCH);
    std::vector<Prefix> prefixes(columns.size() + channels);
    // For each column that the taps dropped by the Fold would read, where it lies in the line.
    std::vector<int> places(across.repeats.size());
    for (int i = 0; !places.empty() && i < lineWidth; ++i) {
        places[source.wholeAxisX().index(first.x + i)] = i;
    }

    for (int y = 0; y < static_cast<int>(down.repeats.size()); ++y) {
        line.produce(columns.data(), channels, [&](int column, size_t count, int* sums) HWY_ATTR {
            cpu::withIntegerSample(source.pixels.depth(), [&](auto sample) HWY_ATTR {
                const auto* samples = reinterpret_cast<const decltype(sample)*>(rows.at(y, column));
                for (size_t i = 0; i < count * channels; ++i) {
                    sums[i] += down.repeats[y] * samples[i];
                }
            });
        });
    }
    for (int y = 1 - window.size.height; y < output.rows; ++y) {
        line.produce(columns.data(), channels, [&](int column, size_t count, int* sums) HWY_ATTR {
            const uchar* entering = rows.at(first.y + y + window.size.height - 1, column);
            const uchar* leaving = y > 0 ? rows.at(first.y + y - 1, column) : nullptr;
            cpu::withIntegerSample(source.pixels.depth(), [&](auto sample) HWY_ATTR {
                using Sample = const decltype(sample);
                moveColumns(reinterpret_cast<Sample*>(entering), reinterpret_cast<Sample*>(leaving),
                            sums, count * channels);
            });
        });
        if (y < 0) {
            continue;
        }
        line.complete(columns.data(), channels);
        cpu::sumPrefixes(
            columns.data(), lineWidth * channels, channels, prefixes.data(),
            {cpu::upcomingAt(source, first + Point(0, y + window.size.height), output.channels()),
             {output.ptr(y), output.elemSize1()}});
        for (size_t channel = 0; !across.repeats.empty() && channel < channels; ++channel) {
            // Adds the dropped taps to every sum. All windows start before any of them ends, so
            // adding to the prefix sums at their ends leaves their starts alone.
            Prefix repeated = 0;
            for (size_t x = 0; x < across.repeats.size(); ++x) {
                repeated += static_cast<Prefix>(across.repeats[x]) *
                            columns[places[x] * channels + channel];
            }
            for (int x = 0; x < output.cols; ++x) {
                prefixes[(window.size.width + x) * channels + channel] += repeated;
            }
        }
        const auto store = [&](auto sample) HWY_ATTR {
            storeRow(prefixes.data(), window.size.width * channels, division, divisor,
                     output.ptr<decltype(sample)>(y), output.cols * channels);
        };
        output.depth() == CV_32S ? store(int{}) : cpu::withSample(output.depth(), store);
    }
}

}  // namespace

void sumBoxes(const BoxWindow& window, Division division, IntegerBox::Divisor divisor, bool fitsInt,
              const Source<Mat>& source, const Target<Mat>& band) {
    (fitsInt ? sumBand<uint32_t> : sumBand<uint64_t>)(window, division, divisor, source, band);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumBoxes);

void IntegerBox::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // The columns and their prefix sums should stay in the second-level cache.
    constexpr int BAND_SAMPLES = 16384;
    const Source<Mat>& source = sources.front();
    const int depth = source.pixels.depth();
    if (isSmallMeanOfBytes(depth)) {
        return computeInShorts(source, target);
    }
    // A tall window makes tall tiles, which must be narrower to leave some for every thread.
    const int rows = std::max(256, 4 * window_.size.height);
    const int widest = BAND_SAMPLES / target.pixels.channels();
    const int shared = std::max(512, ceilDiv(target.pixels.cols, getNumThreads()));
    const int cols =
        std::max(rows > 256 ? std::min(shared, widest) : widest, 4 * window_.size.width);
    cpu::forEachTile(target, {cols, rows}, [&](const Target<Mat>& band) {
        HWY_DYNAMIC_DISPATCH(sumBoxes)
        (window_, division(depth), divisor(), sumFitsInt(depth), source, band);
    });
}

}  // namespace cv::oclfilters
#endif
