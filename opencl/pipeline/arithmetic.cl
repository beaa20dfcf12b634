// The arithmetic of formulas. src/cpu/arithmetic-inl.hpp has the same arithmetic, and explains it.

#ifndef ARITHMETIC_CL
#define ARITHMETIC_CL

#include "common/divide.cl"

#define LOG2_E 1.44269502f
#define LN2_HIGH 0.693147182f
#define LN2_LOW -1.90465421e-9f

INLINE float4 truth(int4 mask) {
    return select((float4)0.0f, (float4)1.0f, mask);
}

INLINE float4 smaller(float4 a, float4 b) {
    return b < a ? b : a;
}

INLINE float4 larger(float4 a, float4 b) {
    return a < b ? b : a;
}

INLINE float4 bitsOf(float4 x) {
    return convert_float4(as_int4(x));
}

INLINE float4 fromBits(float4 bits) {
    return as_float4(convert_int4(bits));
}

INLINE float4 toDepth(float4 x, int depth) {
    return depth == DEPTH_8U    ? convert_float4(convert_uchar4_sat_rte(x))
           : depth == DEPTH_16U ? convert_float4(convert_ushort4_sat_rte(x))
                                : convert_float4(convert_short4_sat_rte(x));
}

INLINE float4 toHalf(float4 x) {
    ushort4 bits;
    vstore_half4_rte(x, 0, (half*)&bits);
    return vload_half4(0, (const half*)&bits);
}

// 2^n e^r, for a whole n of at most 250 either way and a small r.
INLINE float4 scaledExp(float4 n, float4 r) {
    float4 sum = fma(r, 1.0f / 720, 1.0f / 120);
    sum = fma(r, sum, 1.0f / 24);
    sum = fma(r, sum, 1.0f / 6);
    sum = fma(r, sum, 0.5f);
    sum = fma(r, sum, 1.0f);
    sum = fma(r, sum, 1.0f);
    const uint4 biased = as_uint4(n + (0x1p23f + 254));
    const uint4 first = biased >> 1;
    return sum * as_float4(first << 23) * as_float4((biased - first) << 23);
}

INLINE float4 exponential(float4 x) {
    x = smaller(larger(x, -110.0f), 90.0f);
    const float4 n = rint(x * LOG2_E);
    return scaledExp(n, fma(n, -LN2_LOW, fma(n, -LN2_HIGH, x)));
}

// ln x = exponent ln 2 + linear + rest, for a finite x above zero.
typedef struct {
    float4 exponent, linear, rest;
} Logarithm;

INLINE Logarithm splitLog(float4 x) {
    const int4 tiny = x < FLT_MIN;
    const uint4 bits = as_uint4(tiny ? x * 0x1p23f : x);
    const int4 exponent = as_int4(bits - 0x3f3504f3) >> 23;
    const float4 t = as_float4(bits - (as_uint4(exponent) << 23)) - 1.0f;
    float4 sum = fma(t, -0.0765141025f, 0.128917083f);
    sum = fma(t, sum, -0.132232159f);
    sum = fma(t, sum, 0.141829833f);
    sum = fma(t, sum, -0.166119397f);
    sum = fma(t, sum, 0.200019792f);
    sum = fma(t, sum, -0.250014395f);
    sum = fma(t, sum, 0.333333254f);
    sum = fma(t, sum, -0.499999911f);
    const Logarithm parts = {convert_float4(exponent) - 23.0f * truth(tiny), t, t * t * sum};
    return parts;
}

INLINE float4 joinLog(Logarithm parts, float4 x) {
    const float4 finite = fma(parts.exponent, LN2_HIGH, parts.linear + parts.rest);
    return x > 0.0f ? (x < INFINITY ? finite : x) : (x == 0.0f ? (float4)(-INFINITY) : (float4)NAN);
}

INLINE float4 logarithm(float4 x) {
    return joinLog(splitLog(x), x);
}

INLINE float4 power(float4 x, float4 y) {
    const float4 size = fabs(x);
    const Logarithm parts = splitLog(size);
    const float4 rough = y * joinLog(parts, size);
    const float4 n = rint(rough * LOG2_E);
    const float4 twos = fma(y, parts.exponent, -n);
    const float4 product = y * parts.linear;
    const float4 r = fma(y, parts.rest, fma(twos, LN2_HIGH, product)) +
                     fma(twos, LN2_LOW, fma(y, parts.linear, -product));
    float4 result = fabs(rough) < 110.0f ? scaledExp(n, r) : larger(rough, 0.0f) * 0x1p127f;
    result = size == 1.0f && fabs(y) == INFINITY ? 1.0f : result;

    const int4 whole = rint(y) == y;
    const int4 odd = whole && rint(0.5f * y) != 0.5f * y;
    result = odd ? copysign(result, x) : result;
    result = x < 0.0f && size < INFINITY && !whole ? NAN : result;
    return y == 0.0f || x == 1.0f ? 1.0f : result;
}

#endif
