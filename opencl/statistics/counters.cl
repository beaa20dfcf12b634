// What the counters of src/filters/statistics/tallies.hpp mean. The CPU compiles this text too.

// Both extremes are kept as a maximum of keys, the lowest by inverting its key. So zero means that
// there was no sample yet.
enum { INVERTED_LOWEST, HIGHEST };

// A sample is summed as a whole number of steps above an origin: see Ruler. Its square has 48 bits,
// and is summed in two halves.
enum { SAMPLES, STEPS, SQUARES_LOW, SQUARES_HIGH };
enum { HALF_SQUARE_BITS = 24 };

// Keys are in the order of their floats. NaNs have the lowest and the highest keys.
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

// Floats are counted in steps of a power of two, with at most 2^24 steps from the lowest to the
// highest. That keeps their sums exact, in whatever order they are added.
typedef struct {
    float lowest, highest;
    float step, stepsPerHalf;
} Ruler;

INLINE Ruler rulerOf(GLOBAL const ulong* extremes) {
    const float lowest = valueOfKey(~(uint)extremes[INVERTED_LOWEST]);
    const float highest = valueOfKey((uint)extremes[HIGHEST]);
    // The extremes are halved, because the whole range may be more than a float holds. With the
    // biased exponent e, half the range is below 2^(e - 126). So a step is 2^(e - 149), and both
    // powers stay normal floats.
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
