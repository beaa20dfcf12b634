// What the kernels of a resampling share. See src/filters/resize/resample.hpp.

#define SRC_BYTES SAMPLE_BYTES(SRC_DEPTH)

#define FLOATS 0
#define PICKS 1
#define FIXED_POINT 2

// A row of ints with each output's first source pixel, and then a row of weights for each tap.
typedef struct {
    __global const float* words;  // This starts at the target's first output.
    int pitch, taps;
} Table;

INLINE int firstPixel(Table table, int output) {
    return ((__global const int*)table.words)[output];
}

// The source sample of an output sample's first tap.
INLINE int firstSample(Table table, uint sample) {
    return firstPixel(table, sample / SRC_CHANNELS) * SRC_CHANNELS + sample % SRC_CHANNELS;
}

// The source samples that a tile reads in each row, from a quad boundary on.
INLINE int2 sourceSpan(Source src, Table table, Tile tile) {
    const int left = firstPixel(table, (uint)tile.x / SRC_CHANNELS) * SRC_CHANNELS;
    const int last = firstPixel(table, (uint)(tile.x + tile.width - 1) / SRC_CHANNELS);
    return (int2)(left - quadSkew(src, left), (last + table.taps) * SRC_CHANNELS);
}

// The weight is zero for a tap that the output does not have.
INLINE float weightOf(Table table, int output, int tap) {
    return (uint)tap < (uint)table.taps ? table.words[(long)(1 + tap) * table.pitch + output] : 0.0f;
}

#if ARITHMETIC == FIXED_POINT

// Weights are multiples of 2^-16, so sums down are whole in 32 bits, and sums across in 64.
typedef uint Column;
typedef uint4 Columns;
typedef ulong Total;

INLINE Columns addDown(Columns sums, float weight, float4 values) {
    return sums + (uint)(weight * 0x1p16f) * convert_uint4(values);
}

INLINE Total addAcross(Total sum, float weight, Column value) {
    return sum + (ulong)(uint)(weight * 0x1p16f) * value;
}

INLINE float finished(Total sum) {
    return (uint)((sum + (1U << 31)) >> 32);
}

#else

typedef float Column;
typedef float4 Columns;
typedef float Total;

// Taps of weight zero are skipped on floats, where 0 times NaN or infinity would spoil the sum.
#define ADD_TAP(sum, weight, value)                                                 \
    ((ARITHMETIC == PICKS || SRC_DEPTH == DEPTH_32F) && weight == 0.0f ? sum        \
     : ARITHMETIC == PICKS                                             ? value      \
                                                                       : fma(weight, value, sum))

INLINE Columns addDown(Columns sums, float weight, float4 values) {
    return ADD_TAP(sums, weight, values);
}

INLINE Total addAcross(Total sum, float weight, Column value) {
    return ADD_TAP(sum, weight, value);
}

INLINE float finished(Total sum) {
#if TIES_UP
    return floor(sum + 0.5f);
#elif ARITHMETIC == FLOATS && SRC_DEPTH == DEPTH_32F
    return sum + 0.0f;  // This turns -0 into 0.
#else
    return sum;
#endif
}

#endif


INLINE float sampleValue(uint bits) {
    return SRC_DEPTH == DEPTH_32F ? as_float(bits) : SRC_DEPTH == DEPTH_16S ? (float)as_short((ushort)bits) : (float)bits;
}
