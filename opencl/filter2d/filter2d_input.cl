// What both filter2D kernels sum over: the source's samples, or with TO_GRAY its gray pixels.

#include "gray/luma.cl"

#define INPUT_DEPTH (TO_GRAY ? DEPTH_32F : SRC_DEPTH)
#define TAP_STRIDE (TO_GRAY ? 1 : SRC_CHANNELS)

// Reads a column of COLUMN_ROWS quads of INPUT_DEPTH.
INLINE void readInput(Source src, float4 grayWeights, int x, __local const long* rows, Quad* quads) {
#if TO_GRAY
    Quad pixels[SRC_CHANNELS * COLUMN_ROWS];
    readPixels(src, x, rows, pixels);
    UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
        float4 colours[3];
        unpackColours(pixels + row, colours);
        quads[row] = as_uint4(SRC_CHANNELS < 3 ? colours[0] : floatLuma(colours, grayWeights));
    }
#else
    readColumn(src, x, rows, quads);
#endif
}
