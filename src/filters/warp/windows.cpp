#include "filters/warp/windows.hpp"

#include <cstring>

#include "cpu/bordered_line.hpp"
#include "cpu/channels.hpp"
#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/warp/windows.cpp"
#include <hwy/foreach_target.h>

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
void blendLinearly(const uint32_t* words, size_t rowWords, const PositionRun& run, size_t count,
                   float step, Mat_<float>& values) {
    const auto between = [](Value a, Value b, Value share) HWY_ATTR {
        const Value blend = mulAdd(share, b - a, a);
        return std::is_same_v<Sample, float> ? select(share == 0, a, blend) : blend;
    };
    for (int channel = 0; channel < values.rows; ++channel) {
        const Tap<Sample> left(channel);
        const Tap<Sample> right(channel + values.rows);
        float* out = values[channel];
        for (size_t i = 0; i < count; i += LANES) {
            const auto shareOf = [&](size_t axis) HWY_ATTR {
                return Value(hn::ConvertTo(FLOATS, hn::LoadU(INTEGERS, &run.steps[axis][i]))) *
                       step;
            };
            const auto across = [&, share = shareOf(0)](const uint32_t* row) HWY_ATTR {
                return between(left.in(row), right.in(row), share);
            };
            hn::StoreU(
                between(across(words + i), across(words + i + rowWords * LENGTH), shareOf(1)).lanes,
                FLOATS, out + i);
        }
    }
}

template <class Sample, size_t TAPS>
void sumTaps(const uint32_t* words, size_t rowWords, const PositionRun& run, size_t count,
             const float* table, Mat_<float>& values) {
    std::array<std::array<std::array<float, LENGTH>, TAPS>, 2> weights;
    for (size_t axis = 0; axis < 2; ++axis) {
        for (size_t i = 0; i < roundUp(static_cast<int>(count), LANES) * size_t{1}; ++i) {
            const float* own = table + run.steps[axis][i] * TAPS;
            HWY_UNROLL(8)
            for (size_t tap = 0; tap < TAPS; ++tap) {
                weights[axis][tap][i] = own[tap];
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
        for (size_t i = 0; i < count; i += LANES) {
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
            hn::StoreU(sum.lanes, FLOATS, values[channel] + i);
        }
    }
}

}  // namespace

void weighWindows(const Sampler& sampler, int depth, const uint32_t* words, size_t rowWords,
                  const PositionRun& run, size_t count, Mat_<float>& values) {
    cpu::withNativeSample(depth, [&](auto sample) HWY_ATTR {
        using Sample = decltype(sample);
        if (sampler.taps == 2) {
            return blendLinearly<Sample>(words, rowWords, run, count,
                                         1.0F / (1 << sampler.stepBits()), values);
        }
        (sampler.taps == 4 ? sumTaps<Sample, 4>
                           : sumTaps<Sample, 8>)(words, rowWords, run, count,
                                                 sampler.weights()->ptr<float>(), values);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(weighWindows);

namespace cpu {
namespace {

constexpr size_t LENGTH = PositionRun::LENGTH;

/// A processor does not foresee a path that crosses rows, and would wait for each line in turn. The
/// next rows of the output mostly read what lies this far below a window.
constexpr size_t ROWS_AHEAD = 2;

/// Calls `visit` with the number as a constant if it is among these, and else with a constant 0.
template <size_t... COMMON, class Visit>
void withConstant(size_t number, const Visit& visit) {
    if (!((number == COMMON && (visit(std::integral_constant<size_t, COMMON>()), true)) || ...)) {
        visit(std::integral_constant<size_t, 0>());
    }
}

}  // namespace

Windows::Windows(const Sampler& sampler, const Source<Mat>& source)
    : sampler_(sampler),
      source_(source),
      across_(source.wholeAxisX()),
      down_(source.wholeAxisY()),
      blank_(sampler.blankPixel(source.pixels.type())),
      blankRun_(rowOf(blank_, LENGTH)),
      rowWords_(divUp(sampler.taps * source.pixels.elemSize(), 4)),
      words_(sampler.taps * rowWords_ * LENGTH),
      oneRow_(rowWords_),
      blankRow_(rowWords_),
      values_(source.pixels.channels(), LENGTH) {
    repeat(blank_, 1, sampler.taps, Mat(1, sampler.taps, blank_.type(), blankRow_.data()));
    for (int channel = 0; channel < values_.rows; ++channel) {
        channels_.push_back(values_[channel]);
    }
}

const uchar* Windows::pixelAt(int x, int y) const {
    if (source_.border == BORDER_CONSTANT && !(across_.holds(x) && down_.holds(y))) {
        return blank_.data;
    }
    const Mat& image = source_.pixels;
    return image.ptr(std::clamp(down_.index(y) - source_.origin.y, 0, image.rows - 1),
                     std::clamp(across_.index(x) - source_.origin.x, 0, image.cols - 1));
}

template <size_t BYTES>
void Windows::copyPixels(const PositionRun& run, int count, uchar* pixels) const {
    const size_t bytes = BYTES > 0 ? BYTES : blank_.elemSize();
    const uchar* const first = source_.pixels.data;
    const size_t step = source_.pixels.step;
    const Point origin = source_.origin;
    const Size_<unsigned> size = source_.pixels.size();
    for (int i = 0; i < count; ++i) {
        const unsigned x = run.pixels[0][i] - origin.x;
        const unsigned y = run.pixels[1][i] - origin.y;
        const uchar* from = nullptr;
        if (HWY_LIKELY(x < size.width && y < size.height)) {
            from = first + y * step + x * bytes;
            prefetch(from, (1 + ROWS_AHEAD) * step);
        } else {
            from = pixelAt(run.pixels[0][i], run.pixels[1][i]);
        }
        std::memcpy(pixels + i * bytes, from, bytes);
    }
}

void Windows::copyNearEdge(PositionRun& run, int i) {
    const int taps = sampler_.taps;
    const Point first =
        Point(run.pixels[0][i], run.pixels[1][i]) - Point(sampler_.lead(), sampler_.lead());
    const size_t pixelBytes = blank_.elemSize();
    // A window of blanks alone gives exactly the blank, which is then the one tap that counts.
    const bool isBlank = source_.border == BORDER_CONSTANT &&
                         (Rect(first, Size(taps, taps)) & Rect(Point(), source_.whole)).empty();
    if (isBlank) {
        run.steps[0][i] = run.steps[1][i] = 0;
    }
    for (int row = isBlank ? sampler_.lead() : 0; row < (isBlank ? sampler_.lead() + 1 : taps);
         ++row) {
        for (int tap = 0; tap < taps && !isBlank; ++tap) {
            std::memcpy(reinterpret_cast<uchar*>(oneRow_.data()) + tap * pixelBytes,
                        pixelAt(first.x + tap, first.y + row), pixelBytes);
        }
        const uint32_t* from = isBlank ? blankRow_.data() : oneRow_.data();
        for (size_t word = 0; word < rowWords_; ++word) {
            words_[(row * rowWords_ + word) * LENGTH + i] = from[word];
        }
    }
}

template <size_t TAPS, size_t WORDS>
void Windows::copyWindows(PositionRun& run, int count) {
    const size_t words = WORDS > 0 ? WORDS : rowWords_;
    const uchar* const first = source_.pixels.data;
    const size_t step = source_.pixels.step;
    const size_t pixelBytes = blank_.elemSize();
    const Point origin = source_.origin + Point(sampler_.lead(), sampler_.lead());
    // Whole words are copied, and they must end inside the row.
    const auto wordPixels = static_cast<int>(divUp(4 * words, pixelBytes));
    const Size_<unsigned> starts =
        larger(source_.pixels.size() - Size(wordPixels - 1, TAPS - 1), {});
    uint32_t* const to = words_.data();
    for (int i = 0; i < count; ++i) {
        const unsigned x = run.pixels[0][i] - origin.x;
        const unsigned y = run.pixels[1][i] - origin.y;
        if (HWY_UNLIKELY(x >= starts.width || y >= starts.height)) {
            copyNearEdge(run, i);
            continue;
        }
        const uchar* from = first + y * step + x * pixelBytes;
        prefetch(from, (TAPS + ROWS_AHEAD) * step);
        HWY_UNROLL(8)
        for (size_t row = 0; row < TAPS; ++row) {
            for (size_t word = 0; word < words; ++word) {
                std::memcpy(to + (row * words + word) * LENGTH + i, from + row * step + 4 * word,
                            4);
            }
        }
    }
}

void Windows::weighDoubles(const PositionRun& run, int count, double* pixels) const {
    const int taps = sampler_.taps;
    const int channels = blank_.channels();
    std::fill_n(pixels, count * channels, 0);
    for (int i = 0; i < count; ++i) {
        const auto weightOf = [&](int axis, int tap) -> double {
            const int step = run.steps[axis][i];
            const double share = std::ldexp(step, -sampler_.stepBits());
            return taps > 2   ? sampler_.weights()->at<float>(step, tap)
                   : tap == 0 ? 1 - share
                              : share;
        };
        // Weights that were rounded to floats do not sum to 1, and would not keep a flat image
        // flat.
        double total = 0;
        for (int tap = 0; tap < taps * taps; ++tap) {
            const double weight = weightOf(0, tap % taps) * weightOf(1, tap / taps);
            const auto* pixel = reinterpret_cast<const double*>(
                pixelAt(run.pixels[0][i] - sampler_.lead() + tap % taps,
                        run.pixels[1][i] - sampler_.lead() + tap / taps));
            for (int channel = 0; weight != 0 && channel < channels; ++channel) {
                pixels[i * channels + channel] += weight * pixel[channel];
            }
            total += weight;
        }
        std::for_each(pixels + i * channels, pixels + (i + 1) * channels,
                      [=](double& sum) { sum /= total; });
    }
}

bool Windows::seesOnlyBlanks(const PositionRun& run, int count) const {
    if (source_.border != BORDER_CONSTANT) {
        return false;
    }
    // A window that starts at `start` touches the image if start + taps - 1 is below these.
    const Size_<unsigned> ends = source_.whole + Size(sampler_.taps - 1, sampler_.taps - 1);
    const unsigned toLast = sampler_.taps - 1 - sampler_.lead();
    for (int i = 0; i < count; ++i) {
        if (run.pixels[0][i] + toLast < ends.width && run.pixels[1][i] + toLast < ends.height) {
            return false;
        }
    }
    return true;
}

void Windows::sample(PositionRun& run, int count, uchar* pixels, int outputType) {
    // The corners of a turned picture are often a third of it. Doubles weigh blanks like any
    // pixels.
    if (outputType == blank_.type() && blank_.depth() != CV_64F && seesOnlyBlanks(run, count)) {
        std::copy_n(blankRun_.data, count * blank_.elemSize(), pixels);
        return;
    }
    if (sampler_.taps == 1) {
        return withConstant<1, 2, 3, 4, 6, 8, 12, 16>(
            blank_.elemSize(), [&](auto bytes) { copyPixels<bytes()>(run, count, pixels); });
    }
    if (blank_.depth() == CV_64F) {
        return weighDoubles(run, count, reinterpret_cast<double*>(pixels));
    }
    withConstant<1, 2, 3, 4, 6, 8>(rowWords_, [&](auto words) {
        sampler_.taps == 2   ? copyWindows<2, words()>(run, count)
        : sampler_.taps == 4 ? copyWindows<4, words()>(run, count)
                             : copyWindows<8, words()>(run, count);
    });
    HWY_DYNAMIC_DISPATCH(weighWindows)
    (sampler_, blank_.depth(), words_.data(), rowWords_, run, count, values_);
    narrowChannels(channels_.data(), pixels, outputType, count);
}

}  // namespace cpu
}  // namespace cv::oclfilters
#endif
