#include "filters/gray/gray_rows.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/gray/gray_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// Calls `step(d, i, first, second, third)` with vectors of the row's channels, from pixel i on.
/// `d` has the same number of lanes as those vectors, but of type Lane. If Lane is float, the
/// vectors may be floats already.
template <class Sample, class Lane, class Step>
HWY_INLINE void forEachColours(const cpu::ColourRow& row, size_t count, const Step& step) {
    const auto* first = static_cast<const Sample*>(row.channels[0]);
    const auto* second = static_cast<const Sample*>(row.channels[1]);
    const auto* third = static_cast<const Sample*>(row.channels[2]);
    const size_t stride = row.stride;
    const auto loadEach = [=](auto d, size_t i) HWY_ATTR {
        const hn::Rebind<Sample, decltype(d)> in;
        const size_t at = i * stride;
        step(d, i, hn::LoadU(in, first + at), hn::LoadU(in, second + at),
             hn::LoadU(in, third + at));
    };
    const auto loadPacked = [=](auto channels) HWY_ATTR {
        forEachVector<Lane>(count, [=](auto d, size_t i) HWY_ATTR {
            const hn::Rebind<Sample, decltype(d)> in;
            std::array<hn::Vec<decltype(in)>, 4> v;
            if constexpr (decltype(channels)::value == 3) {
                hn::LoadInterleaved3(in, first + 3 * i, v[0], v[1], v[2]);
            } else {
                hn::LoadInterleaved4(in, first + 4 * i, v[0], v[1], v[2], v[3]);
            }
            step(d, i, v[0], v[1], v[2]);
        });
    };

    if (stride == 1) {
        forEachVector<Lane>(count, loadEach);
    } else if (stride == 3) {
        loadPacked(std::integral_constant<int, 3>());
    } else if (stride == 4) {
        if constexpr (std::is_same_v<Sample, uint8_t> && std::is_same_v<Lane, float>) {
            forEachVector<Lane>(count, [=](auto d, size_t i) HWY_ATTR {
                const uint8_t* pixels = first + 4 * i;
                step(d, i, loadByteOfWords(d, pixels, 0), loadByteOfWords(d, pixels, 1),
                     loadByteOfWords(d, pixels, 2));
            });
        } else {
            loadPacked(std::integral_constant<int, 4>());
        }
    } else {
        for (size_t i = 0; i < count; ++i) {
            loadEach(hn::CappedTag<Lane, 1>(), i);
        }
    }
}

/// Stays in 16-bit lanes by splitting each weight into its high 8 bits and its low 7.
void fixedPointGray8(const cpu::ColourRow& row, std::array<int, 3> weights, uint8_t* gray,
                     size_t count) {
    forEachColours<uint8_t, uint16_t>(
        row, count, [=](auto d, size_t i, auto a, auto b, auto c) HWY_ATTR {
            const auto weigh = [&](int shift, int mask) HWY_ATTR {
                const auto term = [&](auto samples, int weight) HWY_ATTR {
                    return hn::Mul(hn::PromoteTo(d, samples),
                                   hn::Set(d, static_cast<uint16_t>(weight >> shift & mask)));
                };
                return hn::Add(hn::Add(term(a, weights[0]), term(b, weights[1])),
                               term(c, weights[2]));
            };
            const auto sum = hn::Add(weigh(7, 0xff), hn::ShiftRight<7>(weigh(0, 0x7f)));
            const auto rounded = hn::ShiftRight<8>(hn::Add(sum, hn::Set(d, 128)));
            const hn::Rebind<uint8_t, decltype(d)> out;
            hn::StoreU(hn::TruncateTo(out, rounded), out, gray + i);
        });
}

void fixedPointGray16(const cpu::ColourRow& row, std::array<int, 3> weights, uint16_t* gray,
                      size_t count) {
    constexpr int BITS = GrayWeights::FIXED_POINT_BITS;
    forEachColours<uint16_t, uint32_t>(
        row, count, [=](auto d, size_t i, auto a, auto b, auto c) HWY_ATTR {
            const auto term = [&](auto samples, int weight) HWY_ATTR {
                return hn::Mul(hn::PromoteTo(d, samples),
                               hn::Set(d, static_cast<uint32_t>(weight)));
            };
            const auto sum =
                hn::Add(hn::Add(term(a, weights[0]), term(b, weights[1])), term(c, weights[2]));
            const auto rounded = hn::ShiftRight<BITS>(hn::Add(sum, hn::Set(d, 1U << (BITS - 1))));
            const hn::Rebind<uint16_t, decltype(d)> out;
            hn::StoreU(hn::TruncateTo(out, rounded), out, gray + i);
        });
}

template <class In, class Out>
void floatGrayOf(const cpu::ColourRow& row, const Vec4f& weights, Out* gray, size_t count) {
    forEachColours<In, float>(row, count, [=](auto d, size_t i, auto a, auto b, auto c) HWY_ATTR {
        auto sum = hn::Mul(hn::Set(d, weights[0]), toFloats(d, a));
        sum = fusedMulAdd(d, hn::Set(d, weights[1]), toFloats(d, b), sum);
        sum = fusedMulAdd(d, hn::Set(d, weights[2]), toFloats(d, c), sum);
        storeAsSamples(d, sum, gray + i);
    });
}

}  // namespace

void fixedPointGrayRow(const cpu::ColourRow& row, const GrayWeights& weights, void* gray,
                       size_t count) {
    if (row.depth == CV_8U) {
        fixedPointGray8(row, weights.fixedPoint, static_cast<uint8_t*>(gray), count);
    } else {
        fixedPointGray16(row, weights.fixedPoint, static_cast<uint16_t*>(gray), count);
    }
}

void floatGrayRow(const cpu::ColourRow& row, const GrayWeights& weights, void* gray, int grayDepth,
                  size_t count) {
    cpu::withNativeSample(row.depth, [&](auto sample) HWY_ATTR {
        using Sample = decltype(sample);
        if (grayDepth == CV_32F) {
            floatGrayOf<Sample>(row, weights.floats(), static_cast<float*>(gray), count);
        } else {
            floatGrayOf<Sample>(row, weights.floats(), static_cast<Sample*>(gray), count);
        }
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(fixedPointGrayRow);
HWY_EXPORT(floatGrayRow);

void cpu::fixedPointGray(const ColourRow& row, const GrayWeights& weights, void* gray,
                         size_t count) {
    HWY_DYNAMIC_DISPATCH(fixedPointGrayRow)(row, weights, gray, count);
}

void cpu::floatGray(const ColourRow& row, const GrayWeights& weights, void* gray, int grayDepth,
                    size_t count) {
    HWY_DYNAMIC_DISPATCH(floatGrayRow)(row, weights, gray, grayDepth, count);
}

}  // namespace cv::oclfilters
#endif
