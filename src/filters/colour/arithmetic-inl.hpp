// The arithmetic of colour conversions, written once for any kind of value. With vectors of floats
// it is the CPU's loops. With Expr it gives formulas, from which the device's kernels are
// generated. Both round each step alike. This file is included once for each SIMD target.

#if defined(OCLFILTERS_COLOUR_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCLFILTERS_COLOUR_ARITHMETIC_INL
#undef OCLFILTERS_COLOUR_ARITHMETIC_INL
#else
#define OCLFILTERS_COLOUR_ARITHMETIC_INL
#endif

#include <cfloat>

#include <hwy/highway.h>

#include "filters/colour/conversion.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE::colour {

template <class V>
using Pixel = std::array<V, 3>;

template <int N, class V>
HWY_INLINE V wholePower(const V& x) {
    if constexpr (N == 1) {
        return x;
    } else if constexpr (N % 2 == 0) {
        return wholePower<N / 2>(x * x);
    } else {
        return wholePower<N - 1>(x) * x;
    }
}

/// The binomial series of (1 - e)^-exponent, from the term of e^FIRST on.
template <int LAST, int FIRST = 0, class V>
HWY_INLINE V binomialSeries(const V& e, double exponent, double term = 1) {
    if constexpr (FIRST == LAST) {
        return term;
    } else {
        return mulAdd(
            binomialSeries<LAST, FIRST + 1>(e, exponent, term * (exponent + FIRST) / (FIRST + 1)),
            e, term);
    }
}

/// x^(1 - M / N) for a positive x, with no division. A float's bits are roughly its logarithm,
/// which gives y within 4% of x^(-1 / N). A series with this many terms then makes up for y's
/// error.
template <int M, int N, int TERMS, class V>
HWY_INLINE V fractionalPower(const V& x) {
    constexpr double BITS_OF_ONE = (127 - 0.0495) * 0x1p23;
    const V y = fromBits(mulAdd(bitsOf(x), -1.0 / N, BITS_OF_ONE * (N + 1) / N));
    const V estimate = x * wholePower<M>(y);
    const V error = mulAdd(-estimate, wholePower<N - M>(y), 1);
    return estimate * binomialSeries<TERMS>(error, 1.0 * M / N);
}

template <int TERMS, class V>
HWY_INLINE V cubeRoot(const V& x) {
    return fractionalPower<2, 3, TERMS>(x);
}

/// `x` is in units of `white`, and the light runs from 0 to 1.
template <int TERMS, class V>
HWY_INLINE V linearOf(const V& x, float white) {
    const V base = mulAdd(x, 1 / 1.055F / white, 0.055 / 1.055);
    return select(x > 0.04045F * white, base * base * fractionalPower<3, 5, TERMS>(base),
                  x * (1 / 12.92F / white));
}

/// The inverse of linearOf. The power 1 / 2.4 is the cube root raised to 5 / 4.
template <int TERMS, class V>
HWY_INLINE V srgbOf(const V& light, float white) {
    const V root = cubeRoot<TERMS>(light);
    return select(
        light > 0.0031308,
        mulAdd(root * fractionalPower<3, 4, TERMS>(root), 1.055F * white, -0.055F * white),
        light * (12.92F * white));
}

template <class V>
HWY_INLINE V inUnitRange(const V& x) {
    return min(max(x, 0), 1);
}

template <class V>
HWY_INLINE Pixel<V> transformed(const Matx34f& matrix, const Pixel<V>& x) {
    const auto row = [&](int i) HWY_ATTR {
        return mulAdd(x[2], matrix(i, 2),
                      mulAdd(x[1], matrix(i, 1), mulAdd(x[0], matrix(i, 0), matrix(i, 3))));
    };
    return {row(0), row(1), row(2)};
}

/// `perChroma` is the reciprocal of the highest channel less the lowest.
template <class V>
HWY_INLINE V hueOf(const Conversion& conversion, const Pixel<V>& bgr, const V& highest,
                   const V& perChroma) {
    const auto& [blue, green, red] = bgr;
    const float sixth = conversion.hueRange / 6;
    const auto isRed = highest == red;
    const auto isGreen = highest == green;
    const V hue =
        mulAdd(select(isRed, green - blue, select(isGreen, blue - red, red - green)) * sixth,
               perChroma, select(isRed, V(0), select(isGreen, V(2 * sixth), V(4 * sixth))));
    // A byte that would round up to the whole circle is 0.
    return select(hue < (conversion.depth == CV_8U ? -0.5F : 0), hue + conversion.hueRange, hue);
}

/// HSV or HLS. Like imgproc, it adds FLT_EPSILON to what may be zero.
template <bool IS_HSV, class V>
HWY_INLINE Pixel<V> toCylinder(const Conversion& conversion, const Pixel<V>& bgr) {
    const float white = conversion.white();
    const V highest = max(max(bgr[0], bgr[1]), bgr[2]);
    const V lowest = min(min(bgr[0], bgr[1]), bgr[2]);
    const V chroma = highest - lowest;
    const V sum = highest + lowest;
    const V span =
        (IS_HSV ? abs(highest) : select(sum < white, sum, 2 * white - sum)) + FLT_EPSILON;
    // One division serves both the hue and the saturation.
    const V perBoth = 1 / ((chroma + FLT_EPSILON) * span);
    const V hue = hueOf(conversion, bgr, highest, span * perBoth);
    const V saturation = chroma * white * ((chroma + FLT_EPSILON) * perBoth);
    return IS_HSV ? Pixel<V>{hue, saturation, highest} : Pixel<V>{hue, sum * 0.5, saturation};
}

template <class V>
HWY_INLINE Pixel<V> fromCylinder(const Conversion& conversion, const V& hue, const V& chroma,
                                 const V& lowest) {
    const V turns = hue * (1 / conversion.hueRange);
    const V sixths = (turns - floor(turns)) * 6;
    return {mulAdd(inUnitRange(2 - abs(sixths - 4)), chroma, lowest),
            mulAdd(inUnitRange(2 - abs(sixths - 2)), chroma, lowest),
            mulAdd(inUnitRange(abs(sixths - 3) - 1), chroma, lowest)};
}

// Below this share of white, Lab's curve is a line.
constexpr double LAB_KNEE = 0.008856;
constexpr double LAB_SLOPE = 7.787;
constexpr double LAB_BLACK = 16.0 / 116;
/// With this many terms, the error is a third of what Lab is allowed.
constexpr int LAB_TERMS = 4;

template <class V>
HWY_INLINE Pixel<V> toLab(const Conversion& conversion, const Pixel<V>& bgr) {
    const float white = conversion.white();
    const bool isByte = conversion.depth == CV_8U;
    const auto lightOf = [&](const V& x) HWY_ATTR {
        const V shown = isByte ? x : inUnitRange(x);
        return conversion.isLinear ? shown * (1 / white) : linearOf<LAB_TERMS + 1>(shown, white);
    };
    const auto curved = [](const V& t) HWY_ATTR {
        return select(t > LAB_KNEE, cubeRoot<LAB_TERMS>(t), mulAdd(t, LAB_SLOPE, LAB_BLACK));
    };
    const Pixel<V> xyz =
        transformed<V>(conversion.matrix, {lightOf(bgr[0]), lightOf(bgr[1]), lightOf(bgr[2])});
    const V y = curved(xyz[1]);
    const float gray = isByte ? 128 : 0;
    return {(y - LAB_BLACK) * (isByte ? 116 * 2.55F : 116), mulAdd(curved(xyz[0]) - y, 500, gray),
            mulAdd(y - curved(xyz[2]), 200, gray)};
}

template <class V>
HWY_INLINE Pixel<V> fromLab(const Conversion& conversion, const Pixel<V>& lab) {
    const bool isByte = conversion.depth == CV_8U;
    const float gray = isByte ? 128 : 0;
    const auto straight = [](const V& f) HWY_ATTR {
        return select(f > LAB_KNEE * LAB_SLOPE + LAB_BLACK, f * f * f,
                      (f - LAB_BLACK) * (1 / LAB_SLOPE));
    };
    const auto shownOf = [&](const V& light) HWY_ATTR {
        return conversion.isLinear ? inUnitRange(light) * conversion.white()
                                   : srgbOf<LAB_TERMS>(inUnitRange(light), conversion.white());
    };
    const V y = mulAdd(lab[0], isByte ? 1 / (116 * 2.55F) : 1.0F / 116, LAB_BLACK);
    const Pixel<V> light = transformed<V>(
        conversion.matrix, {straight(mulAdd(lab[1] - gray, 1.0 / 500, y)), straight(y),
                            straight(mulAdd(lab[2] - gray, -1.0 / 200, y))});
    return {shownOf(light[0]), shownOf(light[1]), shownOf(light[2])};
}

template <Conversion::Kind KIND, class V>
HWY_INLINE Pixel<V> converted(const Conversion& conversion, const Pixel<V>& x) {
    if constexpr (KIND == Conversion::MATRIX) {
        return transformed(conversion.matrix, x);
    } else if constexpr (KIND == Conversion::VIDEO) {
        return transformed<V>(conversion.matrix, {max(x[0], conversion.lowestLuma), x[1], x[2]});
    } else if constexpr (KIND == Conversion::TO_HSV || KIND == Conversion::TO_HLS) {
        return toCylinder<KIND == Conversion::TO_HSV>(conversion, x);
    } else if constexpr (KIND == Conversion::FROM_HSV) {
        const V chroma = x[2] * (x[1] * (1 / conversion.white()));
        return fromCylinder(conversion, x[0], chroma, x[2] - chroma);
    } else if constexpr (KIND == Conversion::FROM_HLS) {
        const V halfChroma =
            min(x[1], conversion.white() - x[1]) * (x[2] * (1 / conversion.white()));
        return fromCylinder(conversion, x[0], halfChroma + halfChroma, x[1] - halfChroma);
    } else if constexpr (KIND == Conversion::TO_LAB) {
        return toLab(conversion, x);
    } else {
        return fromLab(conversion, x);
    }
}

/// Calls `visit` with the kind as a compile-time constant. The kind is neither SHUFFLE nor GRAY.
template <int KIND = Conversion::MATRIX, class Visit>
auto withKind(Conversion::Kind kind, const Visit& visit) {
    if constexpr (KIND < Conversion::FROM_LAB) {
        if (kind != KIND) {
            return withKind<KIND + 1>(kind, visit);
        }
    }
    return visit(std::integral_constant<Conversion::Kind, static_cast<Conversion::Kind>(KIND)>());
}

}  // namespace cv::oclfilters::HWY_NAMESPACE::colour
HWY_AFTER_NAMESPACE();

#endif
