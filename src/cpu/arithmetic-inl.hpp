// The arithmetic of formulas, with the same bits on every Highway target and in
// opencl/pipeline/arithmetic.cl. Included once per target.
#if defined(OCLFILTERS_CPU_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_CPU_ARITHMETIC_INL
#undef OCLFILTERS_CPU_ARITHMETIC_INL
#else
#define OCLFILTERS_CPU_ARITHMETIC_INL
#endif

#include <cfloat>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE::arithmetic {

using Floats = hn::Vec<hn::ScalableTag<float>>;
constexpr hn::ScalableTag<float> FLOATS;
constexpr hn::ScalableTag<int32_t> INTEGERS;
constexpr hn::ScalableTag<uint32_t> WORDS;

constexpr float LOG2_E = 1.44269502F;
constexpr float LN2_HIGH = 0.693147182F;
constexpr float LN2_LOW = -1.90465421e-9F;

HWY_INLINE Floats all(float value) {
    return hn::Set(FLOATS, value);
}

HWY_INLINE Floats fma(Floats a, Floats b, Floats c) {
    return fusedMulAdd(FLOATS, a, b, c);
}

template <class Mask>
HWY_INLINE Floats truth(Mask mask) {
    return hn::IfThenElseZero(mask, all(1));
}

// What Highway's Min and Max do with NaN and with zeros of both signs depends on the target.

template <class V>
HWY_INLINE V smaller(V a, V b) {
    return HAS_X86_VECTORS ? hn::Min(b, a) : hn::IfThenElse(hn::Lt(b, a), b, a);
}

template <class V>
HWY_INLINE V larger(V a, V b) {
    return HAS_X86_VECTORS ? hn::Max(b, a) : hn::IfThenElse(hn::Lt(a, b), b, a);
}

/// Highway's own rounding loses the sign of a zero on some targets.
HWY_INLINE Floats rint(Floats x) {
    if constexpr (HAS_X86_VECTORS) {
        return hn::Round(x);
    }
    const Floats whole = all(0x1p23F);
    const Floats size = hn::Abs(x);
    return hn::IfThenElse(hn::Lt(size, whole),
                          hn::CopySign(hn::Sub(hn::Add(size, whole), whole), x), x);
}

HWY_INLINE Floats floor(Floats x) {
    if constexpr (HAS_X86_VECTORS) {
        return hn::Floor(x);
    }
    const Floats nearest = rint(x);
    return hn::IfThenElse(hn::Gt(nearest, x), hn::Sub(nearest, all(1)), nearest);
}

/// A float's bits as a number, which is roughly its logarithm.
HWY_INLINE Floats bitsOf(Floats x) {
    return hn::ConvertTo(FLOATS, hn::BitCast(INTEGERS, x));
}

/// The number must fit an int.
HWY_INLINE Floats fromBits(Floats bits) {
    return hn::BitCast(FLOATS, hn::ConvertTo(INTEGERS, bits));
}

template <class Sample>
HWY_INLINE Floats toDepth(Floats x) {
    return hn::Sub(hn::BitCast(FLOATS, roundedBits<Sample>(FLOATS, x)), all(ROUNDING_BIAS<Sample>));
}

/// The nearest half, with ties to even. Highway's own conversion truncates on some targets. Adding
/// a power of two that is 2^13 times as large rounds off the bits that a half lacks.
HWY_INLINE Floats toHalf(Floats x) {
    const Floats size = hn::Abs(x);
    const Floats binade =
        hn::And(smaller(larger(size, all(0x1p-14F)), all(0x1p16F)), all(INFINITY));
    const Floats bias = hn::Mul(binade, all(0x1p13F));
    const Floats rounded = hn::Sub(hn::Add(size, bias), bias);
    return hn::CopySign(hn::IfThenElse(hn::Gt(rounded, all(65504)), all(INFINITY), rounded), x);
}

/// The bits of the nearest half, in the low half of each lane.
HWY_INLINE auto halfBits(Floats x) {
    const Floats size = hn::Abs(toHalf(x));
    const auto bits = hn::ShiftRight<13>(hn::BitCast(WORDS, size));
    const auto normal = hn::Sub(bits, hn::Set(WORDS, (127 - 15) << 10));
    // A denormal half counts steps of 2^-24, as the low bits of a float above 0.5 do.
    const auto denormal = hn::BitCast(WORDS, hn::Add(size, all(0.5F)));
    const auto isBelow = [&](float limit)
                             HWY_ATTR { return hn::RebindMask(WORDS, hn::Lt(size, all(limit))); };
    const auto magnitude = hn::IfThenElse(isBelow(0x1p-14F), denormal,
                                          hn::IfThenElse(isBelow(INFINITY), normal, bits));
    return hn::Or(hn::And(magnitude, hn::Set(WORDS, 0x7fff)),
                  hn::ShiftLeft<15>(hn::ShiftRight<31>(hn::BitCast(WORDS, x))));
}

/// 2^n e^r, for a whole n of at most 250 either way and a small r. The power of two is applied in
/// halves, so that the result can overflow or become denormal.
HWY_INLINE Floats scaledExp(Floats n, Floats r) {
    Floats sum = all(1.0F / 720);
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
        sum = fma(r, sum, all(coefficient));
    }
    const auto biased = hn::BitCast(WORDS, hn::Add(n, all(0x1p23F + 254)));
    const auto first = hn::ShiftRight<1>(biased);
    return hn::Mul(hn::Mul(sum, hn::BitCast(FLOATS, hn::ShiftLeft<23>(first))),
                   hn::BitCast(FLOATS, hn::ShiftLeft<23>(hn::Sub(biased, first))));
}

HWY_INLINE Floats exponential(Floats x) {
    x = smaller(larger(x, all(-110)), all(90));
    const Floats n = rint(hn::Mul(x, all(LOG2_E)));
    return scaledExp(n, fma(n, all(-LN2_LOW), fma(n, all(-LN2_HIGH), x)));
}

/// ln x = exponent ln 2 + linear + rest, for a finite x above zero. The first two parts are exact.
struct Logarithm {
    Floats exponent;
    Floats linear;
    Floats rest;
};

HWY_INLINE Logarithm splitLog(Floats x) {
    constexpr uint32_t ROOT_OF_A_HALF = 0x3f3504f3;
    const auto tiny = hn::Lt(x, all(FLT_MIN));
    const auto bits = hn::BitCast(WORDS, hn::IfThenElse(tiny, hn::Mul(x, all(0x1p23F)), x));
    const auto exponent =
        hn::ShiftRight<23>(hn::BitCast(INTEGERS, hn::Sub(bits, hn::Set(WORDS, ROOT_OF_A_HALF))));
    const auto mantissa = hn::Sub(bits, hn::ShiftLeft<23>(hn::BitCast(WORDS, exponent)));
    const Floats t = hn::Sub(hn::BitCast(FLOATS, mantissa), all(1));
    // A least-squares fit of (ln(1 + t) - t) / t^2, which leaves 7e-9 of the logarithm.
    Floats sum = all(-0.0765141025F);
    for (const float coefficient : {0.128917083F, -0.132232159F, 0.141829833F, -0.166119397F,
                                    0.200019792F, -0.250014395F, 0.333333254F, -0.499999911F}) {
        sum = fma(t, sum, all(coefficient));
    }
    return {hn::Sub(hn::ConvertTo(FLOATS, exponent), hn::IfThenElseZero(tiny, all(23))), t,
            hn::Mul(hn::Mul(t, t), sum)};
}

HWY_INLINE Floats joinLog(const Logarithm& parts, Floats x) {
    const Floats finite = fma(parts.exponent, all(LN2_HIGH), hn::Add(parts.linear, parts.rest));
    return hn::IfThenElse(hn::Gt(x, all(0)), hn::IfThenElse(hn::Lt(x, all(INFINITY)), finite, x),
                          hn::IfThenElse(hn::Eq(x, all(0)), all(-INFINITY), all(NAN)));
}

HWY_INLINE Floats logarithm(Floats x) {
    return joinLog(splitLog(x), x);
}

/// y ln x reaches 88, where one rounding of it would use up most of the allowed error. So it only
/// picks the power of two, and the remainder comes from the logarithm's parts.
HWY_INLINE Floats power(Floats x, Floats y) {
    const Floats size = hn::Abs(x);
    const Logarithm parts = splitLog(size);
    const Floats rough = hn::Mul(y, joinLog(parts, size));
    const Floats n = rint(hn::Mul(rough, all(LOG2_E)));
    const Floats twos = fma(y, parts.exponent, hn::Neg(n));
    const Floats product = hn::Mul(y, parts.linear);
    const Floats r = hn::Add(fma(y, parts.rest, fma(twos, all(LN2_HIGH), product)),
                             fma(twos, all(LN2_LOW), fma(y, parts.linear, hn::Neg(product))));
    Floats result = hn::IfThenElse(hn::Lt(hn::Abs(rough), all(110)), scaledExp(n, r),
                                   hn::Mul(larger(rough, all(0)), all(0x1p127F)));
    result = hn::IfThenElse(hn::And(hn::Eq(size, all(1)), hn::Eq(hn::Abs(y), all(INFINITY))),
                            all(1), result);

    const Floats half = hn::Mul(all(0.5F), y);
    const auto whole = hn::Eq(rint(y), y);
    result = hn::IfThenElse(hn::AndNot(hn::Eq(rint(half), half), whole), hn::CopySign(result, x),
                            result);
    const auto negative = hn::And(hn::Lt(x, all(0)), hn::Lt(size, all(INFINITY)));
    result = hn::IfThenElse(hn::AndNot(whole, negative), all(NAN), result);
    return hn::IfThenElse(hn::Or(hn::Eq(y, all(0)), hn::Eq(x, all(1))), all(1), result);
}

}  // namespace cv::oclfilters::HWY_NAMESPACE::arithmetic
HWY_AFTER_NAMESPACE();

#endif
