// Packed or planar colour to gray. A work-item owns 4 pixels in each of the tile's rows.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "gray/luma.cl"

INLINE float4 luma(const float4* colours, float4 weights) {
    return FIXED_POINT ? fixedPointLuma(colours, weights) : floatLuma(colours, weights);
}

#if PLANAR

KERNEL void gray(SOURCE_PARAMETERS(first), SOURCE_PARAMETERS(second), SOURCE_PARAMETERS(third),
                 TARGET_PARAMETERS(dst), float4 weights) {
    const Source planes[3] = {SOURCE(first), SOURCE(second), SOURCE(third)};
    DECLARE_TILE(tile, dst);
    __local long rows[3][TILE_ROWS];
    UNROLL for (int plane = 0; plane < 3; ++plane) {
        locateRows(planes[plane], tile.y, TILE_ROWS, rows[plane]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Quad quads[3][TILE_ROWS];
        UNROLL for (int plane = 0; plane < 3; ++plane) {
            readColumn(planes[plane], tile.x + 4 * quad, rows[plane], quads[plane]);
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const float4 colours[3] = {quadFloats(quads[0][row], SRC_DEPTH),
                                       quadFloats(quads[1][row], SRC_DEPTH),
                                       quadFloats(quads[2][row], SRC_DEPTH)};
            stageQuad(tile, quad, row, luma(colours, weights));
        }
    }
    storeTile(tile);
}

#else

KERNEL void gray(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), float4 weights) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local long rows[TILE_ROWS];
    locateRows(src, tile.y, TILE_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Quad quads[SRC_CHANNELS * TILE_ROWS];
        readPixels(src, tile.x + 4 * quad, rows, quads);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            float4 colours[3];
            unpackColours(quads + row, colours);
            stageQuad(tile, quad, row, SRC_CHANNELS < 3 ? colours[0] : luma(colours, weights));
        }
    }
    storeTile(tile);
}

#endif
