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

template <size_t COUNT, class D>
HWY_INLINE std::array<hn::Vec<D>, COUNT> zeroVectors(D d) {
    std::array<hn::Vec<D>, COUNT> vectors;
    HWY_UNROLL(8)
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

/// Stores floats as samples. Integers are rounded to even and saturated, and NaN becomes 0.
template <class D, class Sample>
HWY_INLINE void storeAsSamples(D d, hn::Vec<D> values, Sample* to) {
    if constexpr (std::is_same_v<Sample, float>) {
        hn::StoreU(values, d, to);
    } else {
        using Limits = std::numeric_limits<Sample>;
        using Unsigned = std::make_unsigned_t<Sample>;
        // NaN goes first, because what Min and Max do with it depends on the target.
        if constexpr (std::is_signed_v<Sample>) {
            values = hn::IfThenElseZero(hn::Eq(values, values), values);
            values = hn::Max(values, hn::Set(d, Limits::min()));
        } else {
            values = hn::IfThenElseZero(hn::Gt(values, hn::Zero(d)), values);
        }
        values = hn::Min(values, hn::Set(d, Limits::max()));
        // Adding 1.5 * 2^23 leaves the rounded integer in the low bits.
        const auto bits =
            hn::BitCast(hn::RebindToUnsigned<D>(), hn::Add(values, hn::Set(d, 0x1.8p23F)));
        const hn::Rebind<Unsigned, D> narrow;
        hn::StoreU(hn::TruncateTo(narrow, bits), narrow, reinterpret_cast<Unsigned*>(to));
    }
}

/// Calls `step(tag, vectors, i)` to cover [0, count) with groups of VECTORS vectors, or lane by
/// lane if it is shorter than one. The last group overlaps the one before it, so a step must not
/// read what another one writes.
template <class Lane, size_t VECTORS, class Step>
HWY_INLINE void forEachVectorGroup(size_t count, const Step& step) {
    const hn::ScalableTag<Lane> d;
    const size_t stride = VECTORS * hn::Lanes(d);
    if (count < stride) {
        for (size_t i = 0; i < count; ++i) {
            step(hn::CappedTag<Lane, 1>(), std::integral_constant<size_t, 1>(), i);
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
