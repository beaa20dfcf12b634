// What the counters of src/filters/statistics/tallies.hpp mean. The CPU compiles this text too.

// Both extremes are kept as the greatest of some keys, so that zero means no sample yet.
enum { INVERTED_LOWEST, HIGHEST };

// Sums are of whole steps above an origin. A square has 48 bits, and is summed in two halves.
enum { SAMPLES, STEPS, SQUARES_LOW, SQUARES_HIGH };
enum { HALF_SQUARE_BITS = 24 };

// Keys are in the order of their floats. The first and the last are those of NaNs.
INLINE uint keyOf(float value) {
    const uint bits = as_uint(value);
    return bits ^ ((0U - (bits >> 31)) | 0x80000000U);
}

INLINE float valueOfKey(uint key) {
    return as_float(key >> 31 != 0 ? key ^ 0x80000000U : ~key);
}

INLINE int lowestOf(int depth) {
    return depth == DEPTH_16S ? -32768 : 0;
}

// Floats are counted in steps of a power of two, at most 2^24 of them from the lowest to the highest.
// That keeps their sums exact, in whatever order they are added.
typedef struct {
    float lowest, highest;
    float step, stepsPerHalf;
} Ruler;

INLINE Ruler rulerOf(GLOBAL const ulong* extremes) {
    const float lowest = valueOfKey(~(uint)extremes[INVERTED_LOWEST]);
    const float highest = valueOfKey((uint)extremes[HIGHEST]);
    // Halves, because the whole range may be more than a float holds. With the biased exponent e, half
    // the range is below 2^(e - 126). So a step is 2^(e - 149), and both powers stay normal floats.
    const uint exponent = min(max(as_uint(0.5f * highest - 0.5f * lowest) >> 23 & 255, 23U), 254U);
    const Ruler ruler = {lowest, highest, as_float((exponent - 22) << 23), as_float((277 - exponent) << 23)};
    return ruler;
}

INLINE bool isFinite(Ruler ruler) {
    return isfinite(ruler.lowest) && isfinite(ruler.highest);
}

INLINE uint stepsTo(Ruler ruler, float value) {
    return (uint)(int)rint((0.5f * value - 0.5f * ruler.lowest) * ruler.stepsPerHalf);
}
