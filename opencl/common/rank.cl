// Integer keys that order samples for the rank filters. The twin is src/cpu/rank_keys.hpp.

// Negative floats fall as their bits rise. This is its own inverse.
#define FLIP_NEGATIVE(bits) ((bits) ^ ((bits) >> 31 & INT_MAX))

INLINE int4 quadKeys(Quad quad) {
    if (SRC_DEPTH != DEPTH_32F) {
        return quadIntegers(quad, SRC_DEPTH);
    }
    // The largest key has the bits of a NaN.
    return isnan(as_float4(quad)) ? (int4)INT_MAX : FLIP_NEGATIVE(as_int4(quad));
}

INLINE int sampleKey(uint bits) {
    return quadKeys((Quad)(bits, 0, 0, 0)).x;
}

INLINE uint keyBits(int key) {
    return SRC_DEPTH == DEPTH_32F ? FLIP_NEGATIVE(key) : key;
}
