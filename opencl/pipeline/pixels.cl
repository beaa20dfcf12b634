// Converts between four pixels as they lie in memory, and a float4 for each of their channels.

#ifndef PIXELS_CL
#define PIXELS_CL

#include "common/plain.cl"

INLINE void splitQuads(const Quad* quads, int stride, int depth, int channels, float4* values) {
    float samples[16];
    UNROLL for (int i = 0; i < channels; ++i) {
        spread(quadFloats(quads[i * stride], depth), samples + 4 * i);
    }
    UNROLL for (int i = 0; i < channels; ++i) {
        values[i] = gather(samples + i, channels);
    }
}

INLINE void interleave(const float4* values, int channels, float* samples) {
    UNROLL for (int i = 0; i < channels; ++i) {
        samples[i] = values[i].x;
        samples[i + channels] = values[i].y;
        samples[i + 2 * channels] = values[i].z;
        samples[i + 3 * channels] = values[i].w;
    }
}

// Whether these are four whole pixels, whose quads are aligned in every row.
INLINE bool areWholeQuads(Plain image, int depth, int channels, int x, int endX) {
    const size_t first = (size_t)image.pixels + x * channels * SAMPLE_BYTES(depth);
    return x + 4 <= endX && (first | image.step) % (4 * SAMPLE_BYTES(depth)) == 0;
}

// Writes the four pixels from `at` on, as far as they lie before `end`.
INLINE void writePixels(Plain image, int depth, int channels, int2 at, int2 end, const float4* values) {
    if (at.y >= end.y) {
        return;
    }
    float samples[16];
    interleave(values, channels, samples);
    __global uchar* first = PLAIN_ROW(uchar, image, at.y) + at.x * channels * SAMPLE_BYTES(depth);
    if (areWholeQuads(image, depth, channels, at.x, end.x)) {
        UNROLL for (int i = 0; i < channels; ++i) {
            const float4 four = gather(samples + 4 * i, 1);
            if (depth == DEPTH_16F) {
                vstorea_half4_rte(four, i, (__global half*)first);
            } else if (depth == DEPTH_8U) {
                ((__global uint*)first)[i] = quadOf(four, depth).x;
            } else if (depth == DEPTH_32F) {
                ((__global float4*)first)[i] = four;
            } else {
                ((__global uint2*)first)[i] = quadOf(four, depth).xy;
            }
        }
        return;
    }
    UNROLL for (int i = 0; i < 4 * channels; ++i) {
        if (at.x + i / channels < end.x) {
            if (depth == DEPTH_16F) {
                vstore_half_rte(samples[i], i, (__global half*)first);
            } else {
                putSample(first, i, sampleBits(samples[i], depth), depth);
            }
        }
    }
}

#endif
