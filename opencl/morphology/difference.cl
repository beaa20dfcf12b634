// See src/filters/morphology/difference.hpp.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

#define SATURATED 0
#define BITWISE 1

INLINE float4 without(Quad first, Quad last) {
    if (KIND == SATURATED) {
        return quadFloats(first, SRC_DEPTH) - quadFloats(last, SRC_DEPTH);
    }
    return quadFloats(KIND == BITWISE ? first & ~last : ~last, SRC_DEPTH);
}

KERNEL void difference(SOURCE_PARAMETERS(first), SOURCE_PARAMETERS(last), TARGET_PARAMETERS(dst)) {
    const Source first = SOURCE(first);
    const Source last = SOURCE(last);
    DECLARE_TILE(tile, dst);
    __local long rows[2][TILE_ROWS];
    locateRows(first, tile.y, TILE_ROWS, rows[0]);
    locateRows(last, tile.y, TILE_ROWS, rows[1]);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Quad quads[2][TILE_ROWS];
        readColumn(first, tile.x + 4 * quad, rows[0], quads[0]);
        readColumn(last, tile.x + 4 * quad, rows[1], quads[1]);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            stageQuad(tile, quad, row, without(quads[0][row], quads[1][row]));
        }
    }
    storeTile(tile);
}
