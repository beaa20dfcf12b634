// With few taps there is so little to sum that rows of partial sums would cost more than the sums.
// So a vector of source columns is summed down in a register, and permutations carry its lanes to
// the outputs that read them. Columns between those vectors are never loaded.

#include "filters/resize/few_taps.hpp"

#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/few_taps.cpp"
#include <hwy/foreach_target.h>

#include "cpu/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using arithmetic::FLOATS;
using arithmetic::Floats;
using arithmetic::INTEGERS;

constexpr int LANES = hn::MaxLanes(FLOATS);

/// Where the output samples of a band read, which is the same in every row.
template <size_t TAPS>
struct Plan {
    /// A vector of source samples, which holds all the taps of the outputs from `firstLane` on.
    struct Load {
        int from;
        int firstLane;
    };

    /// A vector of outputs. Each lane's first tap is given as a lane of its load.
    struct Group {
        std::array<int32_t, LANES> firstTaps;
        std::array<std::array<float, LANES>, TAPS> weights;
        int firstSample;
        size_t loadsEnd;
    };

    Plan(const TapTable& x, Range outputs, int channels) {
        const Range pixels = x.span(outputs);
        const int samples = outputs.size() * channels;
        groups.reserve(ceilDiv(samples, LANES));
        for (int at = 0; at < samples; at += LANES) {
            Group& group = groups.emplace_back();
            // The last group overlaps the one before it.
            group.firstSample = std::min(at, samples - LANES);
            int output = outputs.start + group.firstSample / channels;
            int channel = group.firstSample % channels;
            for (int lane = 0; lane < LANES; ++lane) {
                const int first = (x.first()[output] - pixels.start) * channels + channel;
                const int last = first + (x.taps() - 1) * channels;
                // A tap lies before the load if the load starts in the middle of a pixel, and the
                // next output reads that pixel again.
                if (lane == 0 || first < loads.back().from || last >= loads.back().from + LANES) {
                    // A load must not pass the end of the band's source pixels.
                    loads.push_back({std::min(first, pixels.size() * channels - LANES), lane});
                }
                group.firstTaps[lane] = first - loads.back().from;
                for (int tap = 0; tap < x.taps(); ++tap) {
                    group.weights[tap][lane] = x.weights(tap)[output];
                }
                if (++channel == channels) {
                    channel = 0;
                    ++output;
                }
            }
            group.loadsEnd = loads.size();
        }
    }

    std::vector<Group> groups;
    std::vector<Load> loads;
};

/// Zero times NaN or infinity is NaN, so the taps of a float image are masked where their weight is
/// zero.
template <class In>
HWY_INLINE Floats withTap(Floats sum, Floats weight, Floats values) {
    if constexpr (std::is_same_v<In, float>) {
        values = hn::IfThenElseZero(hn::Ne(weight, hn::Zero(FLOATS)), values);
    }
    return fusedMulAdd(FLOATS, weight, values, sum);
}

/// One output row, with the source rows that it reads.
template <size_t TAPS, class In, class Out>
struct Row {
    /// The processor's own prefetcher does not keep up with the many rows of a batch.
    static constexpr size_t PREFETCH_BYTES = 512;

    std::array<const In*, TAPS> taps;
    std::array<float, TAPS> weights;
    Out* out;

    [[nodiscard]] HWY_INLINE Floats sumDown(int from) const {
        Floats sum = hn::Zero(FLOATS);
        HWY_UNROLL(4)
        for (size_t tap = 0; tap < TAPS; ++tap) {
            cpu::prefetch(taps[tap] + from, PREFETCH_BYTES);
            sum = withTap<In>(sum, hn::Set(FLOATS, weights[tap]),
                              loadAsFloats(FLOATS, taps[tap] + from));
        }
        return sum;
    }

    HWY_INLINE void store(Floats sum, int at, bool tiesUp) const {
        if constexpr (std::is_same_v<In, float>) {
            // Adding zero turns -0 into 0, so that it does not matter which taps were skipped.
            sum = hn::Add(sum, hn::Zero(FLOATS));
        }
        cpu::prefetch(out + at, PREFETCH_BYTES);
        storeAsSamples(FLOATS, tiesUp ? roundedWithTiesUp(FLOATS, sum) : sum, out + at);
    }
};

/// The rows are a copy, because the compiler must assume that a store changes the original.
template <size_t TAPS, class In, class Out, size_t ROWS>
void sumRows(const Plan<TAPS>& plan, const std::array<Row<TAPS, In, Out>, ROWS> rows, int channels,
             bool tiesUp) {
    const auto* load = plan.loads.data();
    for (const auto& group : plan.groups) {
        const auto firstTaps = hn::LoadU(INTEGERS, group.firstTaps.data());
        auto taps = zeroVectors<ROWS * TAPS>(FLOATS);
        for (const auto* end = plan.loads.data() + group.loadsEnd; load < end; ++load) {
            const auto isDone = hn::FirstN(FLOATS, load->firstLane);
            HWY_UNROLL(4)
            for (size_t row = 0; row < ROWS; ++row) {
                const Floats columns = rows[row].sumDown(load->from);
                HWY_UNROLL(4)
                for (size_t tap = 0; tap < TAPS; ++tap) {
                    const auto lanes =
                        hn::Add(firstTaps, hn::Set(INTEGERS, static_cast<int>(tap) * channels));
                    Floats& values = taps[row * TAPS + tap];
                    values = hn::IfThenElse(
                        isDone, values,
                        hn::TableLookupLanes(columns, hn::IndicesFromVec(FLOATS, lanes)));
                }
            }
        }
        const int at = group.firstSample;
        HWY_UNROLL(4)
        for (size_t row = 0; row < ROWS; ++row) {
            Floats sum = hn::Zero(FLOATS);
            HWY_UNROLL(4)
            for (size_t tap = 0; tap < TAPS; ++tap) {
                sum = withTap<In>(sum, hn::LoadU(FLOATS, group.weights[tap].data()),
                                  taps[row * TAPS + tap]);
            }
            rows[row].store(sum, at, tiesUp);
        }
    }
}

template <size_t TAPS, class In, class Out>
void sumBand(const TapTable& x, const TapTable& y, const Source<Mat>& source,
             const Target<Mat>& band, bool tiesUp) {
    // A batch of rows shares each step through the plan, and its taps take eight registers.
    constexpr size_t ROWS = 8 / TAPS;
    Mat output = band.pixels;
    const Plan<TAPS> plan(x, {band.origin.x, band.origin.x + output.cols}, output.channels());
    for (int next = 0; next < output.rows;) {
        std::array<Row<TAPS, In, Out>, ROWS> rows{};
        for (auto& row : rows) {
            // A short batch repeats the band's last row.
            const int inBand = std::min(next++, output.rows - 1);
            const int inImage = band.origin.y + inBand;
            const Point first = Point(x.first()[band.origin.x], y.first()[inImage]) - source.origin;
            for (int tap = 0; tap < y.taps(); ++tap) {
                row.taps[tap] = source.pixels.ptr<In>(first.y + tap, first.x);
                row.weights[tap] = y.weights(tap)[inImage];
            }
            row.out = output.ptr<Out>(inBand);
        }
        sumRows(plan, rows, output.channels(), tiesUp);
    }
}

}  // namespace

/// A vector must hold the samples under the taps of one output pixel, and must fit the shorter of a
/// source row and an output row. Both arguments count samples.
bool suitsFewTaps(int tapSamples, int shortestRow) {
    return tapSamples <= LANES && shortestRow >= LANES;
}

void sumBandOfFewTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& band, bool tiesUp) {
    cpu::withNativeSample(source.pixels.depth(), [&](auto in) HWY_ATTR {
        cpu::withNativeSample(band.pixels.depth(), [&](auto out) HWY_ATTR {
            using In = decltype(in);
            using Out = decltype(out);
            (x.taps() == 2 ? sumBand<2, In, Out> : sumBand<4, In, Out>)(x, y, source, band, tiesUp);
        });
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(suitsFewTaps);
HWY_EXPORT(sumBandOfFewTaps);

bool cpu::canSumFewTaps(const TapTable& x, const TapTable& y, const Target<Mat>& band) {
    const Range outputs(band.origin.x, band.origin.x + band.pixels.cols);
    const int channels = band.pixels.channels();
    const int shortestRow = std::min(outputs.size(), x.span(outputs).size()) * channels;
    const bool hasLoop = x.taps() == y.taps() && (x.taps() == 2 || x.taps() == 4);
    // Neighbouring loads overlap by the width of the taps. With four, that pays only if the outputs
    // share few of them.
    const bool pays = x.taps() == 2 || x.mostStep() >= 4;
    return hasLoop && pays && HWY_DYNAMIC_DISPATCH(suitsFewTaps)(x.taps() * channels, shortestRow);
}

void cpu::sumFewTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                     const Target<Mat>& band, bool tiesUp) {
    HWY_DYNAMIC_DISPATCH(sumBandOfFewTaps)(x, y, source, band, tiesUp);
}

}  // namespace cv::oclfilters
#endif
