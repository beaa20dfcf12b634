#include "filters/resize/sums_across.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/sums_across.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "cpu/quads-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using Job = cpu::SumsAcross<float>;
using Rows = hn::CappedTag<float, Job::ROWS>;
constexpr Rows ROWS;
constexpr size_t LANES = hn::MaxLanes(ROWS);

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
        Quads<Rows> totals = zeroVectors<4>(ROWS);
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
        scatterQuads(ROWS, totals, [=](size_t row) { return sums + row * pitch + at; });
    }
}

/// A pixel of three or four channels is a vector already, so nothing need be transposed. With three
/// channels the fourth lane is unused, and the next pixel's store overwrites it.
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

/// The lanes that a group does not use are overwritten by the next group.
template <bool SKIPS_ZEROS>
void sumGroups(const Job& job, float* sums, size_t pitch) {
    const hn::ScalableTag<float> d;
    const float* firstWeights = job.table.weights(0);
    const size_t weightPitch = job.table.words().step1();
    const float* columns = job.columns[0];
    const size_t columnPitch = job.columns.step1();
    const size_t channels = job.channels;
    const int taps = job.table.taps();

    Lookahead lookahead(job, job.groups.size());
    for (const Job::Group& group : job.groups) {
        lookahead.step();
        const auto columnOrder = hn::SetTableIndices(d, group.columns.data());
        const auto outputOrder = hn::SetTableIndices(d, group.outputs.data());
        const size_t at = group.firstSample;
        const float* from = columns + job.samples[at].column;
        const float* weights = firstWeights + job.samples[at].output;
        auto totals = zeroVectors<Job::ROWS>(d);
        for (int tap = 0; tap < taps; ++tap, from += channels, weights += weightPitch) {
            const auto weight = hn::TableLookupLanes(hn::LoadU(d, weights), outputOrder);
            const auto counts = hn::Ne(weight, hn::Zero(d));
            HWY_UNROLL(8)
            for (size_t row = 0; row < totals.size(); ++row) {
                const auto values =
                    hn::TableLookupLanes(hn::LoadU(d, from + row * columnPitch), columnOrder);
                totals[row] = fusedMulAdd(d, weight,
                                          SKIPS_ZEROS ? hn::IfThenElseZero(counts, values) : values,
                                          totals[row]);
            }
        }
        HWY_UNROLL(8)
        for (size_t row = 0; row < totals.size(); ++row) {
            hn::StoreU(SKIPS_ZEROS ? hn::Add(totals[row], hn::Zero(d)) : totals[row], d,
                       sums + row * pitch + at);
        }
    }
}

bool isPixelAVector(const Job& job) {
    return LANES >= 4 && (job.channels == 3 || job.channels == 4);
}

}  // namespace

void groupSamples(Job& job, size_t count) {
    const auto lanes = static_cast<int>(hn::Lanes(hn::ScalableTag<float>()));
    // These are the measured sizes of a group below which sumPixels or sumColumns is faster.
    const size_t leastPixels = isPixelAVector(job) ? 2 : job.table.taps() <= 4 ? 3 : 5;
    const size_t mostGroups = job.channels > lanes ? 0 : count / job.channels / leastPixels + 1;
    job.groups.clear();
    job.groups.reserve(mostGroups);
    size_t at = 0;
    while (at < count && job.groups.size() < mostGroups) {
        Job::Group& group = job.groups.emplace_back(Job::Group{at, {}, {}});
        const Job::Sample first = job.samples[at];
        const auto nextPixelFits = [&](int lane) {
            return std::max(lane, job.samples[at].column - first.column) + job.channels <= lanes;
        };
        for (int lane = 0; at < count && nextPixelFits(lane);) {
            for (int channel = 0; channel < job.channels; ++channel, ++lane, ++at) {
                group.columns[lane] = job.samples[at].column - first.column;
                group.outputs[lane] = job.samples[at].output - first.output;
            }
        }
    }
    if (at < count) {
        job.groups.clear();
    }
}

void sumFloatsAcross(Job& job, float* sums, size_t pitch) {
    if (!job.groups.empty()) {
        return job.skipsZeros ? sumGroups<true>(job, sums, pitch)
                              : sumGroups<false>(job, sums, pitch);
    }
    if (isPixelAVector(job)) {
        return job.skipsZeros ? sumPixels<true>(job, sums, pitch)
                              : sumPixels<false>(job, sums, pitch);
    }
    job.transposed.create(1, Job::ROWS * job.columnCount);
    float* columns = job.transposed[0];
    const size_t columnPitch = job.columns.step1();
    const bool hasTwoTaps = job.table.taps() == 2;
    const auto sum = job.skipsZeros ? (hasTwoTaps ? sumColumns<true, 2> : sumColumns<true, 0>)
                                    : (hasTwoTaps ? sumColumns<false, 2> : sumColumns<false, 0>);
    for (int row = 0; row < Job::ROWS; row += LANES) {
        const float* rows = job.columns[row];
        for (size_t at = 0, end = job.columnCount; at < end; at += 4) {
            const auto four =
                gatherQuads(ROWS, [=](size_t lane) { return rows + lane * columnPitch + at; });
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

HWY_EXPORT(groupSamples);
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
    columns = Mat_<Sum>::zeros(ROWS, cacheFriendlyPitch(columnCount + MOST_LANES));
    if constexpr (std::is_same_v<Sum, float>) {
        HWY_DYNAMIC_DISPATCH(groupSamples)(*this, outputs.size() * channels);
    }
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
