// With two taps there is so little to sum that rows of partial sums would cost more than the sums.
// So a vector of source columns is summed down in a register, and permutations carry its lanes to
// the outputs that read them. Columns between those vectors are never loaded.

#include "filters/resize/two_taps.hpp"

#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/two_taps.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> FLOATS;
constexpr hn::ScalableTag<int32_t> INTEGERS;
constexpr int LANES = hn::MaxLanes(FLOATS);
/// This many output rows share each step through the plan.
constexpr size_t ROWS = 4;

/// Where the output samples of a band read, which is the same in every row.
struct Plan {
    /// A vector of source samples, which holds both taps of the outputs from `firstLane` on.
    struct Load {
        int from;
        int firstLane;
    };

    /// A vector of outputs. Each lane's left tap is given as a lane of its load.
    struct Group {
        std::array<int32_t, LANES> leftTaps;
        std::array<std::array<float, LANES>, 2> weights;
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
                const int left = (x.first()[output] - pixels.start) * channels + channel;
                // A tap lies before the load if the load starts in the middle of a pixel, and the
                // next output reads that pixel again.
                if (lane == 0 || left < loads.back().from ||
                    left + channels >= loads.back().from + LANES) {
                    // A load must not pass the end of the band's source pixels.
                    loads.push_back({std::min(left, pixels.size() * channels - LANES), lane});
                }
                group.leftTaps[lane] = left - loads.back().from;
                group.weights[0][lane] = x.weights(0)[output];
                group.weights[1][lane] = x.weights(1)[output];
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

using Floats = hn::Vec<decltype(FLOATS)>;
using Pair = std::array<Floats, 2>;

/// Zero times NaN or infinity is NaN, so the taps of a float image are masked where their weight is
/// zero.
template <class Sample>
HWY_INLINE Floats sumOf(const Pair& weights, const Pair& values) {
    auto sum = hn::Zero(FLOATS);
    HWY_UNROLL(2)
    for (size_t tap = 0; tap < values.size(); ++tap) {
        const auto counts = hn::Ne(weights[tap], hn::Zero(FLOATS));
        sum = fusedMulAdd(
            FLOATS, weights[tap],
            std::is_same_v<Sample, float> ? hn::IfThenElseZero(counts, values[tap]) : values[tap],
            sum);
    }
    return sum;
}

/// One output row, with the two source rows that it reads.
template <class In, class Out>
struct Row {
    /// The processor's own prefetcher does not keep up with the many rows of a batch.
    static constexpr size_t PREFETCH_BYTES = 512;

    std::array<const In*, 2> taps;
    std::array<float, 2> weights;
    Out* out;

    [[nodiscard]] HWY_INLINE Floats sumDown(int from) const {
        cpu::prefetch(taps[0] + from, PREFETCH_BYTES);
        cpu::prefetch(taps[1] + from, PREFETCH_BYTES);
        return sumOf<In>(
            {hn::Set(FLOATS, weights[0]), hn::Set(FLOATS, weights[1])},
            {loadAsFloats(FLOATS, taps[0] + from), loadAsFloats(FLOATS, taps[1] + from)});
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
template <class In, class Out>
void sumRows(const Plan& plan, const std::array<Row<In, Out>, ROWS> rows, int channels,
             bool tiesUp) {
    const Plan::Load* load = plan.loads.data();
    for (const Plan::Group& group : plan.groups) {
        const auto leftTaps = hn::LoadU(INTEGERS, group.leftTaps.data());
        const auto leftLanes = hn::IndicesFromVec(FLOATS, leftTaps);
        const auto rightLanes =
            hn::IndicesFromVec(FLOATS, hn::Add(leftTaps, hn::Set(INTEGERS, channels)));
        auto lefts = zeroVectors<ROWS>(FLOATS);
        auto rights = zeroVectors<ROWS>(FLOATS);
        for (const Plan::Load* end = plan.loads.data() + group.loadsEnd; load < end; ++load) {
            const auto isDone = hn::FirstN(FLOATS, load->firstLane);
            HWY_UNROLL(4)
            for (size_t i = 0; i < ROWS; ++i) {
                const Floats columns = rows[i].sumDown(load->from);
                lefts[i] =
                    hn::IfThenElse(isDone, lefts[i], hn::TableLookupLanes(columns, leftLanes));
                rights[i] =
                    hn::IfThenElse(isDone, rights[i], hn::TableLookupLanes(columns, rightLanes));
            }
        }
        const Pair weights{hn::LoadU(FLOATS, group.weights[0].data()),
                           hn::LoadU(FLOATS, group.weights[1].data())};
        const int at = group.firstSample;
        HWY_UNROLL(4)
        for (size_t i = 0; i < ROWS; ++i) {
            rows[i].store(sumOf<In>(weights, {lefts[i], rights[i]}), at, tiesUp);
        }
    }
}

template <class In, class Out>
void sumBand(const TapTable& x, const TapTable& y, const Source<Mat>& source,
             const Target<Mat>& band, bool tiesUp) {
    Mat output = band.pixels;
    const Plan plan(x, {band.origin.x, band.origin.x + output.cols}, output.channels());
    for (int next = 0; next < output.rows;) {
        std::array<Row<In, Out>, ROWS> rows{};
        for (auto& row : rows) {
            // A short batch repeats the band's last row.
            const int inBand = std::min(next++, output.rows - 1);
            const int inImage = band.origin.y + inBand;
            const Point first = Point(x.first()[band.origin.x], y.first()[inImage]) - source.origin;
            row = {{source.pixels.ptr<In>(first.y, first.x),
                    source.pixels.ptr<In>(first.y + 1, first.x)},
                   {y.weights(0)[inImage], y.weights(1)[inImage]},
                   output.ptr<Out>(inBand)};
        }
        sumRows(plan, rows, output.channels(), tiesUp);
    }
}

}  // namespace

/// A vector must hold two pixels, and must not be longer than the rows that it loads and stores.
bool suitsTwoTaps(int channels, int shortestRow) {
    return 2 * channels <= LANES && shortestRow * channels >= LANES;
}

void sumBandOfTwoTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                      const Target<Mat>& band, bool tiesUp) {
    cpu::withNativeSample(source.pixels.depth(), [&](auto in) HWY_ATTR {
        cpu::withNativeSample(band.pixels.depth(), [&](auto out) HWY_ATTR {
            sumBand<decltype(in), decltype(out)>(x, y, source, band, tiesUp);
        });
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(suitsTwoTaps);
HWY_EXPORT(sumBandOfTwoTaps);

bool cpu::canSumTwoTaps(const TapTable& x, const TapTable& y, const Target<Mat>& band) {
    const Range outputs(band.origin.x, band.origin.x + band.pixels.cols);
    const int shortestRow = std::min(outputs.size(), x.span(outputs).size());
    return x.taps() == 2 && y.taps() == 2 &&
           HWY_DYNAMIC_DISPATCH(suitsTwoTaps)(band.pixels.channels(), shortestRow);
}

void cpu::sumTwoTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                     const Target<Mat>& band, bool tiesUp) {
    HWY_DYNAMIC_DISPATCH(sumBandOfTwoTaps)(x, y, source, band, tiesUp);
}

}  // namespace cv::oclfilters
#endif
