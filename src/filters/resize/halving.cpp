#include "filters/resize/halving.hpp"

#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/halving.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// The samples are the two of the top row, and then the two below them.
template <class D, hwy::EnableIf<hwy::IsFloat<hn::TFromD<D>>()>* = nullptr>
HWY_INLINE hn::Vec<D> meanOf(D d, const std::array<hn::Vec<D>, 4>& samples, bool /*tiesUp*/) {
    const auto half = hn::Set(d, 0.5F);
    const auto between = [&](auto a, auto b)
                             HWY_ATTR { return fusedMulAdd(d, half, b, hn::Mul(half, a)); };
    // Adding zero turns -0 into 0, as every resize does.
    return hn::Add(between(between(samples[0], samples[2]), between(samples[1], samples[3])),
                   hn::Zero(d));
}

/// The sum would overflow the lanes, so the low two bits of each sample are added up apart.
template <class D, hwy::EnableIf<!hwy::IsFloat<hn::TFromD<D>>()>* = nullptr>
HWY_INLINE hn::Vec<D> meanOf(D d, const std::array<hn::Vec<D>, 4>& samples, bool tiesUp) {
    auto quarters = hn::Zero(d);
    auto remainders = hn::Zero(d);
    HWY_UNROLL(4)
    for (const auto& sample : samples) {
        quarters = hn::Add(quarters, hn::ShiftRight<2>(sample));
        remainders = hn::Add(remainders, hn::And(sample, hn::Set(d, 3)));
    }
    const auto one = hn::Set(d, 1);
    const auto roundedDown = hn::Add(quarters, hn::ShiftRight<2>(remainders));
    const auto bias = hn::Add(one, tiesUp ? one : hn::And(roundedDown, one));
    return hn::Add(quarters, hn::ShiftRight<2>(hn::Add(remainders, bias)));
}

/// A whole pixel is one lane of the shuffles, so they are the same for any number of channels.
template <size_t CHANNELS, class Sample>
void halveRow(const Sample* top, const Sample* bottom, Sample* out, size_t count, bool tiesUp) {
#if HWY_TARGET != HWY_SCALAR
    constexpr size_t PREFETCH_BYTES = 1024;
    const hn::ScalableTag<Sample> d;
    const hn::ScalableTag<hwy::UnsignedFromSize<CHANNELS * sizeof(Sample)>> pixels;
    if (count >= hn::Lanes(d)) {
        return forEachVector<Sample>(count, [=](auto /*d*/, size_t at) HWY_ATTR {
            std::array<hn::Vec<decltype(d)>, 4> samples;
            HWY_UNROLL(2)
            for (size_t row = 0; row < 2; ++row) {
                const Sample* from = (row == 0 ? top : bottom) + 2 * at;
                cpu::prefetch(from, PREFETCH_BYTES, 2 * sizeof samples[0]);
                const auto low = hn::BitCast(pixels, hn::LoadU(d, from));
                const auto high = hn::BitCast(pixels, hn::LoadU(d, from + hn::Lanes(d)));
                samples[2 * row] = hn::BitCast(d, hn::ConcatEven(pixels, high, low));
                samples[2 * row + 1] = hn::BitCast(d, hn::ConcatOdd(pixels, high, low));
            }
            hn::StoreU(meanOf(d, samples, tiesUp), d, out + at);
        });
    }
#endif
    const hn::CappedTag<Sample, 1> one;
    for (size_t at = 0; at < count; ++at) {
        const size_t left = 2 * at - at % CHANNELS;
        const size_t right = left + CHANNELS;
        out[at] = hn::GetLane(meanOf(one,
                                     {hn::Set(one, top[left]), hn::Set(one, top[right]),
                                      hn::Set(one, bottom[left]), hn::Set(one, bottom[right])},
                                     tiesUp));
    }
}

}  // namespace

void halveStrip(const Source<Mat>& source, const Target<Mat>& strip, bool tiesUp) {
    Mat output = strip.pixels;
    const Point first = 2 * strip.origin - source.origin;
    cpu::withPixelAsLane(output.type(), [&](auto sample, auto channels) HWY_ATTR {
        using Sample = decltype(sample);
        for (int y = 0; y < output.rows; ++y) {
            halveRow<channels()>(source.pixels.ptr<Sample>(first.y + 2 * y, first.x),
                                 source.pixels.ptr<Sample>(first.y + 2 * y + 1, first.x),
                                 output.ptr<Sample>(y), output.cols * channels(), tiesUp);
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(halveStrip);

Size cpu::halvedPart(const TapTable& x, const TapTable& y, int sourceType, int outputType) {
    const auto halves = [](const TapTable& table) {
        return table.taps() == 2 && table.mostStep() == 2 && table.evenRun().start == 0 &&
               table.first()[0] == 0 && table.weights(0)[0] == 0.5F && table.weights(1)[0] == 0.5F;
    };
    bool isPixelALane = false;
    withPixelAsLane(sourceType, [&](auto /*sample*/, auto /*channels*/) { isPixelALane = true; });
    return isPixelALane && outputType == sourceType && halves(x) && halves(y)
               ? Size(x.evenRun().end, y.evenRun().end)
               : Size();
}

void cpu::halve(const Source<Mat>& source, const Target<Mat>& strip, bool tiesUp) {
    HWY_DYNAMIC_DISPATCH(halveStrip)(source, strip, tiesUp);
}

}  // namespace cv::oclfilters
#endif
