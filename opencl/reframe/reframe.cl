// Copies a rectangle, and pads it with a value. A work-item owns a quad in each of the tile's rows.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

// The output shows the source from the sample and row `shown.lo` up to `shown.hi`.
KERNEL void reframe(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int4 shown, float value) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local long rows[TILE_ROWS];
    locateRows(src, tile.y, TILE_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        const int4 x = tile.x + 4 * quad + (int4)(0, 1, 2, 3);
        const int4 isShown = x >= shown.lo.x && x < shown.hi.x;
        Quad quads[TILE_ROWS] = {0};
        if (any(isShown)) {
            readColumn(src, x.x, rows, quads);
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const int4 y = tile.y + row;
            stageQuad(tile, quad, row, isShown && y >= shown.lo.y && y < shown.hi.y ? quadFloats(quads[row], SRC_DEPTH) : value);
        }
    }
    storeTile(tile);
}
