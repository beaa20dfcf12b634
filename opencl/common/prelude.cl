// What every kernel shares: samples, quads and rounding.

// Only fma() may fuse, or the results would differ from the CPU's.
#pragma OPENCL FP_CONTRACT OFF

// Depths, counts and flags are ordinary function arguments here. Inlining turns them into
// constants.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

// Shares `count` tasks among the work-group, whatever its size. `most` is a constant bound on the
// count. Where each work-item has at most one task, that bound removes the loop, which keeps the
// compiler from hoisting the rare paths' arithmetic out of it.
#define FOR_EACH_TASK(task, count, most)                                                 \
    ROLLED for (int round_ = 0, task = get_local_id(0);                                  \
                round_ < CEIL_DIV(most, GROUP_SIZE) && task < (count); ++round_, task += GROUP_SIZE)

#define CEIL_DIV(value, divisor) (((value) + (divisor) - 1) / (divisor))

// Short lists of weights are kernel arguments, since each buffer adds to the cost of a launch.
#define WEIGHTS(count)                     \
    struct {                               \
        float4 quads[CEIL_DIV(count, 4)]; \
    }

// The depths have the same numbers as in OpenCV.
#define DEPTH_8U 0
#define DEPTH_16U 2
#define DEPTH_16S 3
#define DEPTH_32S 4  // Only for sums of boxes.
#define DEPTH_32F 5
#define DEPTH_16F 7  // Only for the results of formulas.
#define SAMPLE_BYTES(depth) ((depth) == DEPTH_8U ? 1 : (depth) == DEPTH_32S || (depth) == DEPTH_32F ? 4 : 2)

// Where an output lies in its buffer. The layout must match the one in src/ocl/launch.cpp.
typedef struct {
    long offset, step;
    int samples, rows;
} TargetLayout;

// A row is a run of samples, whatever its channel count. A quad is four neighbouring samples,
// packed as they are in memory. They fill the first SAMPLE_BYTES words, and the compiler drops the
// other words.
typedef uint4 Quad;

INLINE float4 quadFloats(Quad quad, int depth) {
    if (depth == DEPTH_8U) {
        return (float4)(quad.x & 0xff, quad.x >> 8 & 0xff, quad.x >> 16 & 0xff, quad.x >> 24);
    }
    if (depth == DEPTH_32F) {
        return as_float4(quad);
    }
    const uint4 highHalves = quad.xxyy << (uint4)(16, 0, 16, 0);
    return depth == DEPTH_16U ? convert_float4(highHalves >> 16) : convert_float4(as_int4(highHalves) >> 16);
}

// The depth must have 8 or 16 bits.
INLINE int4 quadIntegers(Quad quad, int depth) {
    if (depth == DEPTH_8U) {
        return convert_int4(as_uchar4(quad.x));
    }
    return depth == DEPTH_16U ? convert_int4(as_ushort4(quad.xy)) : convert_int4(as_short4(quad.xy));
}

// The bits of the nearest sample: ties go to even, integers saturate, and NaN becomes 0.
INLINE uint sampleBits(float value, int depth) {
    switch (depth) {
    case DEPTH_8U:
        return convert_uchar_sat_rte(value);
    case DEPTH_16U:
        return convert_ushort_sat_rte(value);
    case DEPTH_16S:
        return as_ushort(convert_short_sat_rte(value));
    default:
        return as_uint(value);
    }
}

INLINE Quad quadOf(float4 values, int depth) {
    if (depth == DEPTH_8U) {
        // The compiler packs these bytes in fewer instructions than shifts would take.
        return (Quad)(as_uint(convert_uchar4_sat_rte(values)), 0, 0, 0);
    }
    const uint4 bits = (uint4)(sampleBits(values.x, depth), sampleBits(values.y, depth),
                               sampleBits(values.z, depth), sampleBits(values.w, depth));
    return depth == DEPTH_32F ? bits : (Quad)(bits.even | bits.odd << 16, 0, 0);
}

INLINE void putSample(__global uchar* row, int index, uint bits, int depth) {
    if (SAMPLE_BYTES(depth) == 1) {
        row[index] = bits;
    } else if (SAMPLE_BYTES(depth) == 2) {
        ((__global ushort*)row)[index] = bits;
    } else {
        ((__global uint*)row)[index] = bits;
    }
}

// The word that starts `bytes` bytes into `low` and goes on in `high`.
INLINE uint straddle(uint low, uint high, int bytes) {
    return (uint)(upsample(high, low) >> (8 * bytes & 31));
}

// These two treat local memory as an array of quads.
INLINE void putQuad(__local void* quads, int index, Quad quad, int depth) {
    if (depth == DEPTH_8U) {
        ((__local uint*)quads)[index] = quad.x;
    } else if (depth == DEPTH_32F) {
        ((__local uint4*)quads)[index] = quad;
    } else {
        ((__local uint2*)quads)[index] = quad.xy;
    }
}

INLINE Quad getQuad(__local const void* quads, int index, int depth) {
    if (depth == DEPTH_8U) {
        return (Quad)(((__local const uint*)quads)[index], 0, 0, 0);
    }
    return depth == DEPTH_32F ? ((__local const uint4*)quads)[index]
                              : (Quad)(((__local const uint2*)quads)[index], 0, 0);
}

// Private arrays stay in registers only while they are indexed one element at a time.
INLINE void spread(float4 values, float* to) {
    to[0] = values.x;
    to[1] = values.y;
    to[2] = values.z;
    to[3] = values.w;
}

INLINE float4 gather(const float* from, int stride) {
    return (float4)(from[0], from[stride], from[2 * stride], from[3 * stride]);
}
