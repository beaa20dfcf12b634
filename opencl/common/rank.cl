// Integer keys that order samples for the rank filters. They must match src/cpu/rank_keys.hpp.

// Negative floats fall as their bits rise, so their order is reversed. Doing it twice gives the
// original bits.
#define FLIP_NEGATIVE(bits) ((bits) ^ ((bits) >> 31 & INT_MAX))

INLINE int4 quadKeys(Quad quad) {
    if (SRC_DEPTH != DEPTH_32F) {
        return quadIntegers(quad, SRC_DEPTH);
    }
    // Every NaN gets the largest key, whose bits are themselves a NaN.
    return isnan(as_float4(quad)) ? (int4)INT_MAX : FLIP_NEGATIVE(as_int4(quad));
}

INLINE int sampleKey(uint bits) {
    return quadKeys((Quad)(bits, 0, 0, 0)).x;
}

INLINE uint keyBits(int key) {
    return SRC_DEPTH == DEPTH_32F ? FLIP_NEGATIVE(key) : key;
}
