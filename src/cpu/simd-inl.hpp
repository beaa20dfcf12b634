// Vector helpers that give the same bits on every Highway target. Included once per target.
#if defined(OCLFILTERS_CPU_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_CPU_SIMD_INL
#undef OCLFILTERS_CPU_SIMD_INL
#else
#define OCLFILTERS_CPU_SIMD_INL
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// On x86 vectors, Min and Max give their second operand for NaN and for equal zeros, and rounding
/// keeps the sign of a zero. Other targets need more instructions to do the same.
constexpr bool HAS_X86_VECTORS = HWY_ARCH_X86 != 0 && HWY_TARGET <= HWY_SSE4;

/// a * b + c with one rounding. Highway's MulAdd rounds twice on targets with no FMA instruction.
template <class D>
HWY_INLINE hn::Vec<D> fusedMulAdd([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> c) {
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || \
    (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR)
    return hn::MulAdd(a, b, c);
#else
    std::array<std::array<float, hn::MaxLanes(D())>, 3> lanes{};
    hn::StoreU(a, d, lanes[0].data());
    hn::StoreU(b, d, lanes[1].data());
    hn::StoreU(c, d, lanes[2].data());
    for (size_t i = 0; i < hn::Lanes(d); ++i) {
        lanes[2][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
    }
    return hn::LoadU(d, lanes[2].data());
#endif
}

/// A comparison's mask must pass through this before its bits are counted or stored. With AVX-512,
/// GCC 12 may otherwise spill the mask and read it back as a wider integer, whose upper bits are
/// whatever lay on the stack. The empty `asm` keeps the comparison and the widening apart.
template <class Mask>
HWY_INLINE Mask countable(Mask mask) {
#if HWY_COMPILER_GCC_ACTUAL && HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    asm("" : "+k"(mask.raw));
#endif
    return mask;
}

template <size_t COUNT, class D>
HWY_INLINE std::array<hn::Vec<D>, COUNT> zeroVectors(D d) {
    std::array<hn::Vec<D>, COUNT> vectors;
    HWY_UNROLL(16)
    for (auto& vector : vectors) {
        vector = hn::Zero(d);
    }
    return vectors;
}

template <class D, class V>
HWY_INLINE hn::Vec<D> toFloats([[maybe_unused]] D d, V samples) {
    if constexpr (std::is_same_v<V, hn::Vec<D>>) {
        return samples;
    } else {
        return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), samples));
    }
}

template <class D, class Sample>
HWY_INLINE hn::Vec<D> loadAsFloats(D d, const Sample* from) {
    return toFloats(d, hn::LoadU(hn::Rebind<Sample, D>(), from));
}

/// One channel of 8UC4 pixels. Such a pixel is a lane, so this takes no shuffle.
template <class D>
HWY_INLINE hn::Vec<D> loadByteOfWords(D d, const uint8_t* pixels, int channel) {
    const hn::RebindToSigned<D> words;
    const auto shifted =
        hn::ShiftRightSame(hn::LoadU(words, reinterpret_cast<const int32_t*>(pixels)), 8 * channel);
    return hn::ConvertTo(d, hn::And(shifted, hn::Set(words, 0xff)));
}

/// Floats from 2^23 to 2^24 have no fraction, so adding this bias rounds a value and leaves the
/// integer in the low bits. For an unsigned sample, the only other bits that are set are in the top
/// byte.
template <class Sample>
constexpr float ROUNDING_BIAS = std::is_signed_v<Sample> ? 0x1.8p23F : 0x1p23F;

/// The nearest integer samples, in the low bits of each lane: ties go to even, the range saturates,
/// and NaN becomes 0.
template <class Sample, class D>
HWY_INLINE auto roundedBits(D d, hn::Vec<D> values) {
    using Limits = std::numeric_limits<Sample>;
    // NaN goes first, because what Min and Max do with it depends on the target.
    if constexpr (std::is_signed_v<Sample>) {
        values = hn::IfThenElseZero(hn::Eq(values, values), values);
        values = hn::Max(values, hn::Set(d, Limits::min()));
    } else if constexpr (HAS_X86_VECTORS) {
        values = hn::Max(values, hn::Zero(d));
    } else {
        values = hn::IfThenElseZero(hn::Gt(values, hn::Zero(d)), values);
    }
    values = hn::Min(values, hn::Set(d, Limits::max()));
    return hn::BitCast(hn::RebindToUnsigned<D>(),
                       hn::Add(values, hn::Set(d, ROUNDING_BIAS<Sample>)));
}

/// For exact sums of integers, to which a half can be added without rounding.
template <class D>
HWY_INLINE hn::Vec<D> roundedWithTiesUp(D d, hn::Vec<D> sums) {
    return hn::Floor(hn::Add(sums, hn::Set(d, 0.5F)));
}

/// Highway narrows only unsigned lanes without saturating.
template <class Sample>
using StoredLane = std::conditional_t<std::is_same_v<Sample, int16_t>, uint16_t, Sample>;

template <class Sample, class D>
HWY_INLINE auto toSamples([[maybe_unused]] D d, hn::Vec<D> values) {
    if constexpr (std::is_same_v<Sample, float>) {
        return values;
    } else {
        return hn::TruncateTo(hn::Rebind<StoredLane<Sample>, D>(), roundedBits<Sample>(d, values));
    }
}

template <class D, class Sample>
HWY_INLINE void storeAsSamples(D d, hn::Vec<D> values, Sample* to) {
    using Lane = StoredLane<Sample>;
    hn::StoreU(toSamples<Sample>(d, values), hn::Rebind<Lane, D>(), reinterpret_cast<Lane*>(to));
}

/// Narrows four vectors to one of bytes, with two shuffles where each alone would take three.
template <class D>
HWY_INLINE void storeFourAsBytes(D d, const hn::Vec<D>* values, uint8_t* to) {
    const hn::RebindToUnsigned<D> words;
    const hn::Repartition<uint8_t, D> bytes;
    const auto bitsOf = [&](int i) HWY_ATTR { return roundedBits<uint8_t>(d, values[i]); };
    const auto interleaved =
        hn::Or(hn::Or(hn::And(bitsOf(0), hn::Set(words, 0xff)), hn::ShiftLeft<8>(bitsOf(1))),
               hn::Or(hn::ShiftLeft<16>(bitsOf(2)), hn::ShiftLeft<24>(bitsOf(3))));

    // Each 16-byte block is transposed to hold a word from each vector, and the words are sorted.
    alignas(16) static constexpr std::array<uint8_t, 16> TRANSPOSE{0, 4, 8,  12, 1, 5, 9,  13,
                                                                   2, 6, 10, 14, 3, 7, 11, 15};
    static constexpr auto WORD_ORDER = [] {
        std::array<uint32_t, hn::MaxLanes(D())> order{};
        for (uint32_t i = 0, blocks = order.size() / 4; i < order.size(); ++i) {
            order[i] = i % blocks * 4 + i / blocks;
        }
        return order;
    }();
    const auto transposed = hn::TableLookupBytes(hn::BitCast(bytes, interleaved),
                                                 hn::LoadDup128(bytes, TRANSPOSE.data()));
    const auto sorted = hn::TableLookupLanes(hn::BitCast(words, transposed),
                                             hn::SetTableIndices(words, WORD_ORDER.data()));
    hn::StoreU(hn::BitCast(bytes, sorted), bytes, to);
}

template <class D, size_t COUNT, class Sample>
HWY_INLINE void storeAsSamples(D d, const std::array<hn::Vec<D>, COUNT>& values, Sample* to) {
    constexpr bool IN_FOURS =
        std::is_same_v<Sample, uint8_t> && COUNT % 4 == 0 && hn::MaxLanes(D()) >= 4;
    constexpr size_t STRIDE = IN_FOURS ? 4 : 1;
    HWY_UNROLL(8)
    for (size_t i = 0; i < COUNT; i += STRIDE) {
        if constexpr (IN_FOURS) {
            storeFourAsBytes(d, &values[i], to + i * hn::Lanes(d));
        } else {
            storeAsSamples(d, values[i], to + i * hn::Lanes(d));
        }
    }
}

/// Calls `step(tag, vectors, i)` to cover [0, count) with groups of VECTORS vectors. A shorter
/// run takes single vectors, or single lanes. The last group overlaps the one before it, so a step
/// must not read what another one writes.
template <class Lane, size_t VECTORS, class Step>
HWY_INLINE void forEachVectorGroup(size_t count, const Step& step) {
    const hn::ScalableTag<Lane> d;
    const size_t stride = VECTORS * hn::Lanes(d);
    if (count < stride) {
        if constexpr (VECTORS > 1) {
            forEachVectorGroup<Lane, 1>(count, step);
        } else {
            for (size_t i = 0; i < count; ++i) {
                step(hn::CappedTag<Lane, 1>(), std::integral_constant<size_t, 1>(), i);
            }
        }
        return;
    }
    for (size_t i = 0; i < count; i += stride) {
        step(d, std::integral_constant<size_t, VECTORS>(), std::min(i, count - stride));
    }
}

/// The same for `step(tag, i)`, one vector at a time.
template <class Lane, class Step>
HWY_INLINE void forEachVector(size_t count, const Step& step) {
    forEachVectorGroup<Lane, 1>(count,
                                [&](auto d, auto /*vectors*/, size_t i) HWY_ATTR { step(d, i); });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
