#include "core/portable_math.hpp"
#include "cpu/bordered_line.hpp"
#include "cpu/channels.hpp"
#include "cpu/convert.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "filters/bilateral/bilateral.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/bilateral/bilateral_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

struct Tap {
    int offset;
    float spaceExponent;
};

/// Computes 2^x for x up to 0, with a relative error within 3e-6, or 2e-3 if IS_COARSE. It gives
/// exactly 0 from -127 down, and for NaN. A polynomial takes the fraction of x, and the whole part
/// is added to the result's exponent bits.
template <bool IS_COARSE, class D, class V>
HWY_INLINE V roughExp2(D d, V x) {
    const V rounder = hn::Set(d, 0x1.8p23F);
    x = arithmetic::larger(hn::Set(d, -127.0F), x);
    const V rounded = hn::Add(x, rounder);
    const V f = hn::Sub(x, hn::Sub(rounded, rounder));
    const auto next = [&](V sum, float term)
                          HWY_ATTR { return fusedMulAdd(d, sum, f, hn::Set(d, term)); };
    const V slope = IS_COARSE ? next(hn::Set(d, 0.23988F), 0.70294F)
                              : next(next(next(hn::Set(d, 0.009582853F), 0.05590643F), 0.24024099F),
                                     0.69312418F);
    const V p = next(slope, 1.0F);
    const hn::RebindToUnsigned<D> bits;
    return hn::BitCast(
        d, hn::Add(hn::BitCast(bits, p), hn::ShiftLeft<23>(hn::BitCast(bits, rounded))));
}

/// This uses Newton's method from a guess made of the bits, because not every device divides
/// exactly.
template <class D, class V>
HWY_INLINE V reciprocal(D d, V x) {
    const hn::RebindToUnsigned<D> bits;
    V guess = hn::BitCast(d, hn::Sub(hn::Set(bits, 0x7ef311c7), hn::BitCast(bits, x)));
    for (int i = 0; i < 3; ++i) {
        guess = fusedMulAdd(d, guess, fusedMulAdd(d, hn::Neg(x), guess, hn::Set(d, 1.0F)), guess);
    }
    return guess;
}

/// `centre` points into the first plane. The channels of the result go to `out`, `outStride` apart.
template <size_t CHANNELS, bool IS_COARSE>
void filterRow(const std::vector<std::vector<Tap>>& blocks, float colourScale, const float* centre,
               size_t planeStride, float* out, size_t outStride, size_t count) {
    forEachVector<float>(count, [&](auto d, size_t x) HWY_ATTR {
        using V = hn::Vec<decltype(d)>;
        std::array<V, CHANNELS> own;
        for (size_t c = 0; c < CHANNELS; ++c) {
            own[c] = hn::LoadU(d, centre + c * planeStride + x);
        }
        auto totals = zeroVectors<CHANNELS>(d);
        V totalWeight = hn::Zero(d);
        for (const std::vector<Tap>& block : blocks) {
            auto sums = zeroVectors<CHANNELS>(d);
            V weights = hn::Zero(d);
            HWY_UNROLL(2)
            for (const Tap& tap : block) {
                std::array<V, CHANNELS> differences;
                V distance = hn::Zero(d);
                HWY_UNROLL(4)
                for (size_t c = 0; c < CHANNELS; ++c) {
                    differences[c] =
                        hn::Sub(hn::LoadU(d, centre + c * planeStride + x + tap.offset), own[c]);
                    // The distance is squared, so that of a single channel may keep its sign.
                    const V size = CHANNELS == 1 ? differences[c] : hn::Abs(differences[c]);
                    distance = c == 0 ? size : hn::Add(distance, size);
                }
                const V scaled = hn::Mul(distance, hn::Set(d, colourScale));
                const V weight = roughExp2<IS_COARSE>(
                    d, fusedMulAdd(d, hn::Neg(scaled), scaled, hn::Set(d, tap.spaceExponent)));
                HWY_UNROLL(4)
                for (size_t c = 0; c < CHANNELS; ++c) {
                    // A NaN has no weight, and must not reach the sum either. IS_COARSE means 8U,
                    // which has no NaN.
                    const V counted =
                        IS_COARSE ? differences[c]
                                  : hn::IfThenElseZero(hn::Ne(weight, hn::Zero(d)), differences[c]);
                    sums[c] = fusedMulAdd(d, weight, counted, sums[c]);
                }
                weights = hn::Add(weights, weight);
            }
            for (size_t c = 0; c < CHANNELS; ++c) {
                totals[c] = hn::Add(totals[c], sums[c]);
            }
            totalWeight = hn::Add(totalWeight, weights);
        }
        const V inverse = reciprocal(d, hn::Add(hn::Set(d, 1.0F), totalWeight));
        for (size_t c = 0; c < CHANNELS; ++c) {
            hn::StoreU(fusedMulAdd(d, totals[c], inverse, own[c]), d, out + c * outStride + x);
        }
    });
}

template <bool IS_COARSE>
constexpr std::array ROW_FILTERS{filterRow<1, IS_COARSE>, filterRow<2, IS_COARSE>,
                                 filterRow<3, IS_COARSE>, filterRow<4, IS_COARSE>};

}  // namespace

void filterInFloats(const Bilateral::Weights& weights, bool isCoarse,
                    const std::vector<std::vector<Point>>& disc, const Mat& extended, Mat output) {
    const int channels = extended.channels();
    Mat_<float> planes(channels, extended.size().area());
    cpu::ChannelRows samples(extended.type(), extended.cols);
    for (int y = 0; y < extended.rows; ++y) {
        samples.split(extended.ptr(y), extended.cols);
        for (int c = 0; c < channels; ++c) {
            cpu::widen(samples[c], extended.depth(), &planes(c, y * extended.cols), extended.cols);
        }
    }
    std::vector<std::vector<Tap>> blocks(disc.size());
    for (size_t i = 0; i < disc.size(); ++i) {
        for (const Point tap : disc[i]) {
            blocks[i].push_back({tap.y * extended.cols + tap.x,
                                 tap.dot(tap) * Bilateral::finiteFloat(weights.spaceScale)});
        }
    }

    const auto filter = (isCoarse ? ROW_FILTERS<true> : ROW_FILTERS<false>)[channels - 1];
    Mat_<float> results(channels, output.cols);
    std::array<const float*, 4> rows{};
    for (int c = 0; c < channels; ++c) {
        rows[c] = results[c];
    }
    for (int y = 0; y < output.rows; ++y) {
        filter(blocks, Bilateral::finiteFloat(weights.colourScale),
               &planes(0, (y + weights.radius) * extended.cols + weights.radius), planes.cols,
               results[0], results.cols, output.cols);
        cpu::narrowChannels(rows.data(), output.ptr(y), output.type(), output.cols);
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(filterInFloats);

namespace {

/// This is for the types that no device takes, so it need not match a kernel's arithmetic.
void filterInDoubles(const Bilateral::Weights& weights, const std::vector<std::vector<Point>>& disc,
                     const Mat& extended, Mat output) {
    const int channels = extended.channels();
    Mat values;
    extended.convertTo(values, CV_64F);
    std::vector<double> sums(channels);
    for (int i = 0; i < output.size().area(); ++i) {
        const Point pixel(i % output.cols, i / output.cols);
        const auto at = [&](Point tap) {
            return values.ptr<double>(pixel.y + weights.radius + tap.y,
                                      pixel.x + weights.radius + tap.x);
        };
        const double* own = at({});
        std::fill(sums.begin(), sums.end(), 0);
        double total = 1;
        for (const std::vector<Point>& block : disc) {
            for (const Point tap : block) {
                const double* other = at(tap);
                const double scaled =
                    weights.colourScale * normL1<double, double>(other, own, channels);
                const double exponent = weights.spaceScale * tap.dot(tap) - scaled * scaled;
                const double weight = std::isnan(exponent) ? 0 : portable::exp(exponent * CV_LOG2);
                for (int c = 0; weight > 0 && c < channels; ++c) {
                    sums[c] += weight * (other[c] - own[c]);
                }
                total += weight;
            }
        }
        cpu::withSample(output.depth(), [&](auto sample) {
            using Sample = decltype(sample);
            for (int c = 0; c < channels; ++c) {
                output.ptr<Sample>(pixel.y, pixel.x)[c] =
                    cpu::toSample<Sample>(own[c] + sums[c] / total);
            }
        });
    }
}

}  // namespace

void Bilateral::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const bool isNative = source.pixels.depth() != CV_64F && source.pixels.channels() <= 4;
    const std::vector<std::vector<Point>> disc = weights_.blocks();
    cpu::forEachTile(target, {256, 32}, [&](const Target<Mat>& tile) {
        const Rect area = expanded(tile.area(), reach());
        const Mat extended(area.size(), source.pixels.type());
        cpu::copyExtended(source, area.tl(), extended);
        if (isNative) {
            HWY_DYNAMIC_DISPATCH(filterInFloats)(weights_, isCoarse_, disc, extended, tile.pixels);
        } else {
            filterInDoubles(weights_, disc, extended, tile.pixels);
        }
    });
}

}  // namespace cv::oclfilters
#endif
