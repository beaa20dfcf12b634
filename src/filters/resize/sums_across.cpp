#include "filters/resize/sums_across.hpp"

#include "cpu/bordered_line.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/sums_across.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using Job = cpu::SumsAcross<float>;
using Rows = hn::CappedTag<float, Job::ROWS>;
using Four = std::array<hn::Vec<Rows>, 4>;
constexpr Rows ROWS;
constexpr size_t LANES = hn::MaxLanes(ROWS);

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Four loadColumns(const float* from, size_t /*pitch*/) {
    return {hn::LoadU(ROWS, from), hn::LoadU(ROWS, from + 1), hn::LoadU(ROWS, from + 2),
            hn::LoadU(ROWS, from + 3)};
}

HWY_INLINE void storeColumns(const Four& columns, float* to, size_t /*pitch*/) {
    for (size_t i = 0; i < columns.size(); ++i) {
        hn::StoreU(columns[i], ROWS, to + i);
    }
}

#else

/// Each block of four lanes by itself.
HWY_INLINE Four transposed(const Four& v) {
    const hn::Repartition<uint64_t, Rows> pairs;
    const auto ab0 = hn::BitCast(pairs, hn::InterleaveLower(ROWS, v[0], v[1]));
    const auto ab1 = hn::BitCast(pairs, hn::InterleaveUpper(ROWS, v[0], v[1]));
    const auto cd0 = hn::BitCast(pairs, hn::InterleaveLower(ROWS, v[2], v[3]));
    const auto cd1 = hn::BitCast(pairs, hn::InterleaveUpper(ROWS, v[2], v[3]));
    return {hn::BitCast(ROWS, hn::InterleaveLower(pairs, ab0, cd0)),
            hn::BitCast(ROWS, hn::InterleaveUpper(pairs, ab0, cd0)),
            hn::BitCast(ROWS, hn::InterleaveLower(pairs, ab1, cd1)),
            hn::BitCast(ROWS, hn::InterleaveUpper(pairs, ab1, cd1))};
}

/// A quad of one row, and in a wider vector that of the row four below it.
template <class D>
HWY_INLINE hn::Vec<D> loadQuads(D d, const float* from, [[maybe_unused]] size_t pitch) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return hn::LoadU(d, from);
    } else {
        return hn::Combine(d, hn::LoadU(hn::Half<D>(), from + 4 * pitch),
                           hn::LoadU(hn::Half<D>(), from));
    }
}

template <class D>
HWY_INLINE void storeQuads(D d, hn::Vec<D> quads, float* to, [[maybe_unused]] size_t pitch) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        hn::StoreU(quads, d, to);
    } else {
        const hn::Half<D> half;
        hn::StoreU(hn::LowerHalf(half, quads), half, to);
        hn::StoreU(hn::UpperHalf(half, quads), half, to + 4 * pitch);
    }
}

/// Four columns, with a row in each lane.
HWY_INLINE Four loadColumns(const float* from, size_t pitch) {
    return transposed({loadQuads(ROWS, from, pitch), loadQuads(ROWS, from + pitch, pitch),
                       loadQuads(ROWS, from + 2 * pitch, pitch),
                       loadQuads(ROWS, from + 3 * pitch, pitch)});
}

HWY_INLINE void storeColumns(const Four& columns, float* to, size_t pitch) {
    const Four rows = transposed(columns);
    HWY_UNROLL(4)
    for (size_t i = 0; i < rows.size(); ++i) {
        storeQuads(ROWS, rows[i], to + i * pitch, pitch);
    }
}

#endif

/// Fetches the upcoming rows at an even pace, over a loop of `steps`.
class Lookahead {
public:
    Lookahead(const Job& job, size_t steps)
        : rows_(job.upcoming), bytesPerStep_(job.upcomingBytes / steps) {}

    HWY_INLINE void step() {
        constexpr size_t LINE_BYTES = 64;
        for (due_ += bytesPerStep_; fetched_ < due_; fetched_ += LINE_BYTES) {
            for (const uchar* row : rows_) {
                hwy::Prefetch(row + fetched_);
            }
        }
    }

private:
    const std::vector<const uchar*>& rows_;
    size_t bytesPerStep_;
    size_t due_ = 0;
    size_t fetched_ = 0;
};

/// TAPS is 0 for any count.
template <bool SKIPS_ZEROS, int TAPS>
void sumColumns(const Job& job, const float* columns, float* sums, size_t pitch) {
    // Copies, because the compiler must assume that a store changes the originals.
    const Job::Sample* samples = job.samples.data();
    const size_t count = job.samples.size();
    const float* firstWeights = job.table.weights(0);
    const size_t weightPitch = job.table.words().step1();
    const size_t tapPitch = job.channels * LANES;
    const int taps = TAPS > 0 ? TAPS : job.table.taps();

    Lookahead lookahead(job, count / 4);
    for (size_t at = 0; at < count; at += 4) {
        lookahead.step();
        Four totals = zeroVectors<4>(ROWS);
        const float* from = columns;
        const float* weights = firstWeights;
        for (int tap = 0; tap < taps; ++tap, from += tapPitch, weights += weightPitch) {
            HWY_UNROLL(4)
            for (size_t i = 0; i < totals.size(); ++i) {
                const Job::Sample sample = samples[at + i];
                const auto weight = hn::Set(ROWS, weights[sample.output]);
                const auto values = hn::Load(ROWS, from + sample.column * LANES);
                totals[i] = fusedMulAdd(
                    ROWS, weight,
                    SKIPS_ZEROS ? hn::IfThenZeroElse(hn::Eq(weight, hn::Zero(ROWS)), values)
                                : values,
                    totals[i]);
            }
        }
        // Adding zero turns -0 into 0, so that it does not matter which taps were skipped.
        HWY_UNROLL(4)
        for (auto& total : totals) {
            total = SKIPS_ZEROS ? hn::Add(total, hn::Zero(ROWS)) : total;
        }
        storeColumns(totals, sums + at, pitch);
    }
}

/// A pixel of three or four channels is a vector already, so nothing need be transposed. Of three,
/// the fourth lane is overwritten by the next pixel.
template <bool SKIPS_ZEROS>
void sumPixels(const Job& job, float* sums, size_t pitch) {
    const hn::CappedTag<float, 4> d;
    const Job::Sample* samples = job.samples.data();
    const float* firstWeights = job.table.weights(0);
    const size_t weightPitch = job.table.words().step1();
    const float* columns = job.columns[0];
    const size_t columnPitch = job.columns.step1();
    const size_t channels = job.channels;
    const int taps = job.table.taps();

    Lookahead lookahead(job, job.samples.size() / channels);
    for (size_t at = 0, end = job.samples.size() / channels * channels; at < end; at += channels) {
        lookahead.step();
        auto totals = zeroVectors<Job::ROWS>(d);
        const float* from = columns + samples[at].column;
        const float* weights = firstWeights + samples[at].output;
        for (int tap = 0; tap < taps; ++tap, from += channels, weights += weightPitch) {
            if (SKIPS_ZEROS && *weights == 0) {
                continue;
            }
            const auto weight = hn::Set(d, *weights);
            HWY_UNROLL(8)
            for (size_t row = 0; row < totals.size(); ++row) {
                totals[row] =
                    fusedMulAdd(d, weight, hn::LoadU(d, from + row * columnPitch), totals[row]);
            }
        }
        HWY_UNROLL(8)
        for (size_t row = 0; row < totals.size(); ++row) {
            hn::StoreU(SKIPS_ZEROS ? hn::Add(totals[row], hn::Zero(d)) : totals[row], d,
                       sums + row * pitch + at);
        }
    }
}

}  // namespace

void sumFloatsAcross(Job& job, float* sums, size_t pitch) {
    if (LANES >= 4 && (job.channels == 3 || job.channels == 4)) {
        return job.skipsZeros ? sumPixels<true>(job, sums, pitch)
                              : sumPixels<false>(job, sums, pitch);
    }
    float* columns = job.transposed[0];
    const size_t columnPitch = job.columns.step1();
    const bool hasTwoTaps = job.table.taps() == 2;
    const auto sum = job.skipsZeros ? (hasTwoTaps ? sumColumns<true, 2> : sumColumns<true, 0>)
                                    : (hasTwoTaps ? sumColumns<false, 2> : sumColumns<false, 0>);
    for (int row = 0; row < Job::ROWS; row += LANES) {
        const float* rows = job.columns[row];
        for (size_t at = 0, end = job.columnCount; at < end; at += 4) {
            const Four four = loadColumns(rows + at, columnPitch);
            HWY_UNROLL(4)
            for (size_t i = 0; i < four.size(); ++i) {
                hn::Store(four[i], ROWS, columns + (at + i) * LANES);
            }
        }
        sum(job, columns, sums + row * pitch, pitch);
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumFloatsAcross);

template <class Sum>
cpu::SumsAcross<Sum>::SumsAcross(const TapTable& taps, int pixelChannels, bool mayHoldNaN,
                                 bool gathered)
    : table(taps), channels(pixelChannels), skipsZeros(mayHoldNaN), isGathered(gathered) {}

template <class Sum>
void cpu::SumsAcross<Sum>::setBand(Range outputs) {
    const Range span = table.span(outputs);
    samples.resize(roundUp(outputs.size() * channels, 4));
    auto sample = samples.begin();
    for (int output = outputs.start; output < outputs.end; ++output) {
        const int pixel = isGathered ? (output - outputs.start) * table.taps()
                                     : table.first()[output] - span.start;
        for (int channel = 0; channel < channels; ++channel) {
            *sample++ = {pixel * channels + channel, output};
        }
    }
    std::fill(sample, samples.end(), samples.front());
    columnCount = roundUp((isGathered ? outputs.size() * table.taps() : span.size()) * channels, 4);
    // Padded taps read columns that nothing fills, which must be finite.
    columns = Mat_<Sum>::zeros(ROWS, cacheFriendlyPitch(columnCount + 1));
    transposed.create(1, ROWS * columnCount);
}

template <class Sum>
void cpu::SumsAcross<Sum>::compute(Sum* sums, size_t pitch) {
    if constexpr (std::is_same_v<Sum, float>) {
        HWY_DYNAMIC_DISPATCH(sumFloatsAcross)(*this, sums, pitch);
    } else {
        for (int row = 0; row < ROWS; ++row, sums += pitch) {
            std::transform(samples.begin(), samples.end(), sums, [&](Sample sample) {
                double total = 0;
                for (int tap = 0; tap < table.taps(); ++tap) {
                    const double weight = table.weights(tap)[sample.output];
                    total +=
                        weight == 0 ? 0 : weight * columns(row, sample.column + tap * channels);
                }
                return total;
            });
        }
    }
}

template struct cpu::SumsAcross<float>;
template struct cpu::SumsAcross<double>;

}  // namespace cv::oclfilters
#endif
