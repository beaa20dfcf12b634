// Gray from the quads that hold four packed pixels. src/filters/gray/gray_rows.cpp has the same
// arithmetic.

#define FIXED_POINT_BITS 15

// `colours` holds the first three channels of four pixels, and `weights` is in that order.
INLINE float4 floatLuma(const float4* colours, float4 weights) {
    return fma(weights.z, colours[2], fma(weights.y, colours[1], weights.x * colours[0]));
}

// The weights are integers that sum to 2^15. Floats hold such sums of 8-bit samples exactly.
INLINE float4 fixedPointLuma(const float4* colours, float4 weights) {
    const int4 sum = SRC_DEPTH == DEPTH_8U ? convert_int4(floatLuma(colours, weights))
                                           : (int)weights.x * convert_int4(colours[0]) +
                                                 (int)weights.y * convert_int4(colours[1]) +
                                                 (int)weights.z * convert_int4(colours[2]);
    return convert_float4((sum + (1 << (FIXED_POINT_BITS - 1))) >> FIXED_POINT_BITS);
}

// Turns one row of what readPixels gave into up to three channels of its 4 pixels.
INLINE void unpackColours(const Quad* quads, float4* colours) {
    float samples[4 * SRC_CHANNELS];
    UNROLL for (int i = 0; i < SRC_CHANNELS; ++i) {
        spread(quadFloats(quads[i * COLUMN_ROWS], SRC_DEPTH), samples + 4 * i);
    }
    UNROLL for (int channel = 0; channel < SRC_CHANNELS && channel < 3; ++channel) {
        colours[channel] = gather(samples + channel, SRC_CHANNELS);
    }
}

// Reads COLUMN_ROWS rows of the four pixels from `x` on, as SRC_CHANNELS columns of quads.
INLINE void readPixels(Source src, int x, __local const long* rows, Quad* quads) {
    readColumns(src, x * SRC_CHANNELS, SRC_CHANNELS, rows, quads);
}
