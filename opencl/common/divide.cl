// Correctly rounded division and square root, which OpenCL leaves optional.

#ifndef DIVIDE_CL
#define DIVIDE_CL

#ifdef HAS_EXACT_DIVIDE

INLINE float4 quotient(float4 a, float4 b) {
    return a / b;
}

INLINE float4 squareRoot(float4 x) {
    return sqrt(x);
}

#else

// The device's own result is then only an estimate. But fma gives the remainder of a close estimate
// exactly, and the remainder tells which of two neighbouring floats is the nearer. The operands are
// scaled to about 1 first, so that no remainder is too small for a float.

INLINE int4 isFiniteAndNotZero(float4 x) {
    return fabs(x) > 0.0f && fabs(x) < INFINITY;
}

// The exponent must be from -126 to 127.
INLINE float4 powerOfTwo(int4 exponent) {
    return as_float4((exponent + 127) << 23);
}

// Rounds once. The power is applied in halves, so that the result can overflow or become denormal.
INLINE float4 timesPowerOfTwo(float4 x, int4 exponent) {
    return x * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
}

// A float split so that |x| = mantissa * 2^exponent, with a mantissa from 1 to 2.
typedef struct {
    float4 mantissa;
    int4 exponent;
} Split;

INLINE Split split(float4 x) {
    const int4 tiny = fabs(x) < FLT_MIN;
    const int4 bits = as_int4(fabs(tiny ? x * 0x1p23f : x));
    const Split parts = {as_float4((bits & 0x7fffff) | 0x3f800000), (bits >> 23) - 127 - (tiny & 23)};
    return parts;
}

// The float next to a positive one, on the side that the sign of `direction` gives.
INLINE float4 neighbour(float4 x, float4 direction) {
    return as_float4(as_int4(x) + ((direction < 0.0f) | 1));
}

INLINE float4 quotient(float4 a, float4 b) {
    const Split top = split(a);
    const Split bottom = split(b);
    const float4 reciprocal = 1.0f / bottom.mantissa;
    const float4 estimate = top.mantissa * reciprocal;
    const float4 close = fma(fma(-estimate, bottom.mantissa, top.mantissa), reciprocal, estimate);

    // `close` and `other` lie on either side of the true quotient.
    const float4 remainder = fma(-close, bottom.mantissa, top.mantissa);
    const float4 other = neighbour(close, remainder);
    const int4 otherIsNearer = fabs(fma(-other, bottom.mantissa, top.mantissa)) < fabs(remainder);
    const float4 nearer = otherIsNearer ? other : close;
    const float4 farther = otherIsNearer ? close : other;

    // A denormal result is rounded a second time. If `nearer` lies on a tie that the true quotient
    // does not, rounding `farther` instead gives the right answer.
    const int4 exponent = clamp(top.exponent - bottom.exponent, (int4)(-160), (int4)130);
    const float4 rounded = timesPowerOfTwo(nearer, exponent);
    const float4 halfSteps = fabs(nearer - timesPowerOfTwo(rounded, -exponent)) * powerOfTwo(min(exponent + 150, (int4)127));
    const float4 size = halfSteps == 1.0f && remainder != 0.0f ? timesPowerOfTwo(farther, exponent) : rounded;

    // With a zero, an infinity or a NaN, only the other operand's sign matters.
    const int4 plainA = isFiniteAndNotZero(a);
    const int4 plainB = isFiniteAndNotZero(b);
    const float4 unit = (plainA ? copysign((float4)1.0f, a) : a) / (plainB ? copysign((float4)1.0f, b) : b);
    return plainA && plainB ? copysign(size, unit) : unit;
}

INLINE float4 squareRoot(float4 x) {
    const Split parts = split(x);
    const float4 square = parts.mantissa * powerOfTwo(parts.exponent & 1);
    const float4 reciprocal = rsqrt(square);
    const float4 estimate = square * reciprocal;
    const float4 close = fma(fma(-estimate, estimate, square), 0.5f * reciprocal, estimate);

    // Tuckerman's test: the right root r has r * below < square <= r * above.
    const float4 above = neighbour(close, 1.0f);
    const float4 below = neighbour(close, -1.0f);
    const float4 nearest = fma(-close, above, square) > 0.0f ? above : fma(-close, below, square) > 0.0f ? close : below;
    return x > 0.0f && x < INFINITY ? nearest * powerOfTwo(parts.exponent >> 1) : x < 0.0f ? NAN : x;
}

#endif

#endif
