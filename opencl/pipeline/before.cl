// A joint that a filter's kernel applies to what it loads. The buffer holds the joint's source, of
// RAW_DEPTH and RAW_CHANNELS. Either the joint gives one channel, or it treats all samples alike.

#include "pipeline/arithmetic.cl"
#include "pipeline/pixels.cl"

#define RAW_QUADS (RAW_CHANNELS / SRC_CHANNELS)

// The host generates this function and appends it to the program.
INLINE float4 before(const float4* src0, JointParameters parameters);

INLINE void readColumn(Source src, int x, __local const long* rows, Quad* quads) {
    src.depth = RAW_DEPTH;
    src.channels = RAW_CHANNELS;
    Quad raw[RAW_QUADS * COLUMN_ROWS];
    readColumns(src, x * RAW_QUADS, RAW_QUADS, rows, raw);
    UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
        float4 values[RAW_QUADS];
        splitQuads(raw + row, COLUMN_ROWS, RAW_DEPTH, RAW_QUADS, values);
        quads[row] = quadOf(before(values, src.parameters), SRC_DEPTH);
    }
}
