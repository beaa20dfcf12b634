// The minimum or maximum over a list of offsets. See src/filters/morphology/element.hpp.
// A work-item owns one quad in each of the tile's rows.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"

#define BATCH 16  // How many offsets have their rows listed between two barriers.

INLINE void foldColumn(Source src, int x, __local const long* rows, int4* best) {
    Quad quads[COLUMN_ROWS];
    readColumn(src, x, rows, quads);
    UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
        const int4 keys = quadKeys(quads[row]);
        best[row] = DILATES ? max(best[row], keys) : min(best[row], keys);
    }
}

KERNEL void fold(SOURCE_PARAMETERS(src), SOURCE_PARAMETERS(earlier), TARGET_PARAMETERS(dst),
                 __global const float2* offsets, int count, int hasEarlier, uint4 blank) {
    Source src = SOURCE(src);
    src.blank = blank;
    const Source earlier = SOURCE(earlier);
    DECLARE_TILE(tile, dst);
    __local long rows[BATCH * TILE_ROWS];
    __local long earlierRows[TILE_ROWS];
    locateRows(earlier, tile.y, TILE_ROWS, earlierRows);

    const int x = 4 * get_local_id(0);
    int4 best[TILE_ROWS];
    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        best[row] = DILATES ? INT_MIN : INT_MAX;
    }
    for (int first = 0; first < count; first += BATCH) {
        const int batch = min(count - first, BATCH);
        FOR_EACH_TASK(i, batch * TILE_ROWS, BATCH * TILE_ROWS) {
            rows[i] = rowOffset(src, tile.y + (int)offsets[first + i / TILE_ROWS].y + i % TILE_ROWS);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        ROLLED for (int i = 0; i < batch && x < tile.width; ++i) {
            foldColumn(src, tile.x + x + (int)offsets[first + i].x * SRC_CHANNELS, rows + i * TILE_ROWS, best);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (hasEarlier && x < tile.width) {
        foldColumn(earlier, tile.x + x, earlierRows, best);
    }
    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        stageBits(tile, x, row, keyBits(best[row].x));
        stageBits(tile, x + 1, row, keyBits(best[row].y));
        stageBits(tile, x + 2, row, keyBits(best[row].z));
        stageBits(tile, x + 3, row, keyBits(best[row].w));
    }
    storeTile(tile);
}
