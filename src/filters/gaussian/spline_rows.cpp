#include "filters/gaussian/spline_rows.hpp"

#include <algorithm>

#include "filters/gaussian/spline.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/gaussian/spline_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

// A vector holds the channels of one pixel. With fewer channels than lanes, a store runs over the
// start of the next pixel, which is stored after it. Pixels with more channels than lanes are
// computed one channel at a time.

constexpr size_t CHAINS = 8;

/// Calls `resample(d, channel)` for each group of channels that a vector holds.
template <class Resample>
HWY_INLINE void forEachChannelGroup(size_t channels, const Resample& resample) {
    const hn::CappedTag<float, 4> pixel;
    if (channels <= hn::Lanes(pixel)) {
        resample(pixel, 0);
        return;
    }
    for (size_t channel = 0; channel < channels; ++channel) {
        resample(hn::CappedTag<float, 1>(), channel);
    }
}

}  // namespace

void decimateFloats(const cpu::RowSpline<float>& spline, const float* pixels, float* cells,
                    size_t count) {
    const size_t channels = spline.channels;
    const size_t blockSamples = spline.factor * channels;
    forEachChannelGroup(channels, [&](auto d, size_t channel) HWY_ATTR {
        for (size_t cell = 0; cell < count; cell += CHAINS) {
            auto sums = zeroVectors<CHAINS>(d);
            for (size_t phase = 0; phase < spline.factor; ++phase) {
                const float* first = pixels + cell * blockSamples + phase * channels + channel;
                HWY_UNROLL(4)
                for (size_t block = 0; block < Spline::MAX_SPAN; ++block) {
                    const auto weight =
                        hn::Set(d, spline.weights[phase * Spline::MAX_SPAN + block]);
                    HWY_UNROLL(8)
                    for (size_t i = 0; i < CHAINS; ++i) {
                        sums[i] = fusedMulAdd(
                            d, weight, hn::LoadU(d, first + (i + block) * blockSamples), sums[i]);
                    }
                }
            }
            HWY_UNROLL(8)
            for (size_t i = 0; i < CHAINS; ++i) {
                hn::StoreU(sums[i], d, cells + (cell + i) * channels + channel);
            }
        }
    });
}

void interpolateFloats(const cpu::RowSpline<float>& spline, const float* cells, float* pixels,
                       size_t blocks) {
    const size_t channels = spline.channels;
    const float* const begin = spline.weights.data();
    const float* const end = begin + spline.weights.size();
    forEachChannelGroup(channels, [=](auto d, size_t channel) HWY_ATTR {
        float* out = pixels + channel;
        for (size_t block = 0; block < blocks; ++block) {
            const float* first = cells + block * channels + channel;
            const auto oldest = hn::LoadU(d, first);
            const auto older = hn::LoadU(d, first + channels);
            const auto newer = hn::LoadU(d, first + 2 * channels);
            const auto newest = hn::LoadU(d, first + 3 * channels);
            for (const float* weights = begin; weights != end;
                 weights += Spline::MAX_SPAN, out += channels) {
                auto sum = hn::Mul(hn::Set(d, weights[0]), newest);
                sum = fusedMulAdd(d, hn::Set(d, weights[1]), newer, sum);
                sum = fusedMulAdd(d, hn::Set(d, weights[2]), older, sum);
                hn::StoreU(fusedMulAdd(d, hn::Set(d, weights[3]), oldest, sum), d, out);
            }
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(decimateFloats);
HWY_EXPORT(interpolateFloats);

void cpu::decimateRow(const RowSpline<float>& spline, const float* pixels, float* cells,
                      size_t count) {
    HWY_DYNAMIC_DISPATCH(decimateFloats)(spline, pixels, cells, count);
}

void cpu::interpolateRow(const RowSpline<float>& spline, const float* cells, float* pixels,
                         size_t blocks) {
    HWY_DYNAMIC_DISPATCH(interpolateFloats)(spline, cells, pixels, blocks);
}

void cpu::decimateRow(const RowSpline<double>& spline, const double* pixels, double* cells,
                      size_t count) {
    const size_t channels = spline.channels;
    for (size_t i = 0; i < count * channels; ++i) {
        const double* first = pixels + i / channels * spline.factor * channels + i % channels;
        cells[i] = 0;
        for (size_t tap = 0; tap < spline.weights.size(); ++tap) {
            const size_t pixel = tap % Spline::MAX_SPAN * spline.factor + tap / Spline::MAX_SPAN;
            cells[i] += spline.weights[tap] * first[pixel * channels];
        }
    }
}

void cpu::interpolateRow(const RowSpline<double>& spline, const double* cells, double* pixels,
                         size_t blocks) {
    const size_t channels = spline.channels;
    for (size_t i = 0; i < blocks * spline.factor * channels; ++i) {
        const size_t pixel = i / channels;
        const double* first = cells + pixel / spline.factor * channels + i % channels;
        const double* weights = &spline.weights[pixel % spline.factor * Spline::MAX_SPAN];
        pixels[i] = 0;
        for (size_t back = 0; back < Spline::MAX_SPAN; ++back) {
            pixels[i] += weights[back] * first[(Spline::MAX_SPAN - 1 - back) * channels];
        }
    }
}

}  // namespace cv::oclfilters
#endif
