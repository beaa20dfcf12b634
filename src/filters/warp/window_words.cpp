#include "filters/warp/window_words.hpp"

#include <cstring>

#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/warp/window_words.cpp"
#include <hwy/foreach_target.h>

#include "cpu/quads-inl.hpp"
#include "cpu/value-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

using arithmetic::FLOATS;
using arithmetic::INTEGERS;
using cpu::PositionRun;
using value::Value;

constexpr size_t LENGTH = PositionRun::LENGTH;
constexpr size_t LANES = hn::MaxLanes(FLOATS);

/// Where one sample of a window's row lies among its words.
template <class Sample>
struct Tap {
    size_t word;
    int shift;

    explicit Tap(size_t sample = 0)
        : word(sample * sizeof(Sample) / 4 * LENGTH),
          shift(static_cast<int>(sample * sizeof(Sample) % 4 * 8)) {}

    HWY_INLINE Value in(const uint32_t* row) const {
        const auto bits = hn::LoadU(INTEGERS, reinterpret_cast<const int32_t*>(row + word));
        if constexpr (std::is_same_v<Sample, float>) {
            return hn::BitCast(FLOATS, bits);
        } else if constexpr (std::is_signed_v<Sample>) {
            return hn::ConvertTo(FLOATS, hn::ShiftRight<16>(hn::ShiftLeftSame(bits, 16 - shift)));
        } else {
            return hn::ConvertTo(FLOATS,
                                 hn::And(hn::ShiftRightSame(bits, shift),
                                         hn::Set(INTEGERS, std::numeric_limits<Sample>::max())));
        }
    }
};

template <class Sample>
void blendLinearly(const uint32_t* words, size_t rowWords, const PositionRun& run, Range range,
                   float step, Mat_<float>& values) {
    const auto between = [](Value a, Value b, Value share) HWY_ATTR {
        const Value blend = mulAdd(share, b - a, a);
        return std::is_same_v<Sample, float> ? select(share == 0, a, blend) : blend;
    };
    for (int channel = 0; channel < values.rows; ++channel) {
        const Tap<Sample> left(channel);
        const Tap<Sample> right(channel + values.rows);
        float* out = values[channel];
        for (size_t i = range.start, end = range.end; i < end; i += LANES) {
            const auto shareOf = [&](size_t axis) HWY_ATTR {
                return Value(hn::ConvertTo(FLOATS, hn::LoadU(INTEGERS, &run.steps[axis][i]))) *
                       step;
            };
            const auto across = [&, share = shareOf(0)](const uint32_t* row) HWY_ATTR {
                return between(left.in(row), right.in(row), share);
            };
            hn::StoreU(
                between(across(words + i), across(words + i + rowWords * LENGTH), shareOf(1)).lanes,
                FLOATS, out + (i - range.start));
        }
    }
}

template <class Sample, size_t TAPS>
void sumTaps(const uint32_t* words, size_t rowWords, const PositionRun& run, Range range,
             const float* table, Mat_<float>& values) {
    alignas(64) std::array<std::array<std::array<float, LENGTH>, TAPS>, 2> weights;
    for (size_t axis = 0; axis < 2; ++axis) {
        for (size_t i = range.start, end = range.end; i < end; i += LANES) {
            const int* steps = &run.steps[axis][i];
            for (size_t tap = 0; tap < TAPS; tap += 4) {
                const auto quads = gatherQuads(
                    FLOATS, [=](size_t lane) { return table + steps[lane] * TAPS + tap; });
                HWY_UNROLL(4)
                for (size_t k = 0; k < quads.size(); ++k) {
                    hn::StoreU(quads[k], FLOATS, &weights[axis][tap + k][i]);
                }
            }
        }
    }
    const auto weighed = [](const float* at, Value x, Value sum) HWY_ATTR {
        const Value weight = hn::LoadU(FLOATS, at);
        return std::is_same_v<Sample, float> ? select(weight == 0, sum, mulAdd(weight, x, sum))
                                             : mulAdd(weight, x, sum);
    };
    for (int channel = 0; channel < values.rows; ++channel) {
        std::array<Tap<Sample>, TAPS> taps;
        for (size_t tap = 0; tap < TAPS; ++tap) {
            taps[tap] = Tap<Sample>(tap * values.rows + channel);
        }
        for (size_t i = range.start, end = range.end; i < end; i += LANES) {
            Value sum = 0;
            for (size_t row = 0; row < TAPS; ++row) {
                Value across = 0;
                HWY_UNROLL(8)
                for (size_t tap = 0; tap < TAPS; ++tap) {
                    across = weighed(&weights[0][tap][i],
                                     taps[tap].in(words + row * rowWords * LENGTH + i), across);
                }
                sum = weighed(&weights[1][row][i], across, sum);
            }
            hn::StoreU(sum.lanes, FLOATS, values[channel] + (i - range.start));
        }
    }
}

template <size_t ROWS>
void gatherSingleWords(const uchar* first, size_t step, const int* offsets, Range range,
                       uint32_t* words) {
    HWY_UNROLL(4)
    for (size_t i = range.start, end = range.end; i < end; ++i) {
        const uchar* window = first + offsets[i];
        cpu::prefetch(window, (ROWS + cpu::ROWS_AHEAD) * step);
        HWY_UNROLL(4)
        for (size_t row = 0; row < ROWS; ++row) {
            std::memcpy(words + row * LENGTH + i, window + row * step, sizeof(uint32_t));
        }
    }
}

}  // namespace

void gatherWindows(cpu::WindowWords& windows, const uchar* first, size_t step, const int* offsets,
                   Range range) {
    const size_t rows = windows.rows;
    const size_t rowWords = windows.rowWords;
    if (rowWords == 1) {
        return (rows == 2 ? gatherSingleWords<2>
                          : gatherSingleWords<4>)(first, step, offsets, range,
                                                  windows.words.ptr<uint32_t>());
    }
    for (size_t i = range.start, end = range.end; i < end; i += LANES) {
        HWY_UNROLL(8)
        for (size_t lane = 0; lane < LANES; lane += 2) {
            cpu::prefetch(first + offsets[i + lane], (rows + cpu::ROWS_AHEAD) * step);
        }
        auto* const to = windows.words.ptr<int32_t>() + i;
        for (size_t row = 0; row < rows; ++row) {
            for (size_t word = 0; word < rowWords; word += 4) {
                const uchar* from = first + row * step + word * sizeof(uint32_t);
                const auto quads =
                    gatherQuads(INTEGERS, [=](size_t lane) { return from + offsets[i + lane]; });
                HWY_UNROLL(4)
                for (size_t k = 0; k < quads.size(); ++k) {
                    if (word + k < rowWords) {
                        hn::StoreU(quads[k], INTEGERS, to + (row * rowWords + word + k) * LENGTH);
                    }
                }
            }
        }
    }
}

void weighWindows(const Sampler& sampler, int depth, const uint32_t* words, size_t rowWords,
                  const PositionRun& run, Range range, Mat_<float>& values) {
    cpu::withNativeSample(depth, [&](auto sample) HWY_ATTR {
        using Sample = decltype(sample);
        if (sampler.taps == 2) {
            return blendLinearly<Sample>(words, rowWords, run, range,
                                         1.0F / (1 << sampler.stepBits()), values);
        }
        (sampler.taps == 4 ? sumTaps<Sample, 4>
                           : sumTaps<Sample, 8>)(words, rowWords, run, range,
                                                 sampler.weights()->ptr<float>(), values);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(gatherWindows);
HWY_EXPORT(weighWindows);

void cpu::WindowWords::gather(const uchar* first, size_t step, const int* offsets, Range range) {
    HWY_DYNAMIC_DISPATCH(gatherWindows)(*this, first, step, offsets, range);
}

void cpu::WindowWords::weigh(const Sampler& sampler, int depth, const PositionRun& run, Range range,
                             Mat_<float>& values) const {
    HWY_DYNAMIC_DISPATCH(weighWindows)
    (sampler, depth, words.ptr<uint32_t>(), rowWords, run, range, values);
}

}  // namespace cv::oclfilters
#endif
