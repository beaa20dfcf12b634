// See CellBlend in src/filters/clahe/clahe.hpp. A work-item owns a quad in each of the tile's rows.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/plain.cl"

#define LEVELS (SRC_DEPTH == DEPTH_8U ? 256 : 65536)

// The two cells whose centres lie around a pixel, and how much the second counts.
typedef struct {
    int first, second;
    float share;
} Between;

INLINE Between between(int pixel, float cellsPerPixel, int cells) {
    const float place = pixel * cellsPerPixel - 0.5f;
    const int before = floor(place);
    const Between pair = {clamp(before, 0, cells - 1), clamp(before + 1, 0, cells - 1), place - floor(place)};
    return pair;
}

KERNEL void blendCells(SOURCE_PARAMETERS(src), PLAIN_PARAMETERS(levels), TARGET_PARAMETERS(dst), int2 grid,
                       float2 cellsPerPixel) {
    const Source src = SOURCE(src);
    __global const uchar* levels = PLAIN(levels).pixels;
    DECLARE_TILE(tile, dst);
    __local long rows[TILE_ROWS];
    __local Between downs[TILE_ROWS];
    locateRows(src, tile.y, TILE_ROWS, rows);
    FOR_EACH_TASK(row, TILE_ROWS, TILE_ROWS) {
        downs[row] = between(src.layout.startY + tile.y + row, cellsPerPixel.y, grid.y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Quad quads[TILE_ROWS];
        readColumn(src, tile.x + 4 * quad, rows, quads);
        Between across[4];
        UNROLL for (int i = 0; i < 4; ++i) {
            const uint sample = tile.x + 4 * quad + i;
            // This copies field by field, since Rusticl 25 miscompiles a copy of the whole struct
            // into a private array.
            const Between cells = between(src.layout.startX + sample / SRC_CHANNELS, cellsPerPixel.x, grid.x);
            across[i].first = (cells.first * SRC_CHANNELS + sample % SRC_CHANNELS) * LEVELS;
            across[i].second = (cells.second * SRC_CHANNELS + sample % SRC_CHANNELS) * LEVELS;
            across[i].share = cells.share;
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const Between down = downs[row];
            const int4 samples = quadIntegers(quads[row], SRC_DEPTH);
            const int own[4] = {samples.x, samples.y, samples.z, samples.w};
            float blended[4];
            UNROLL for (int i = 0; i < 4; ++i) {
                float pair[2];
                UNROLL for (int side = 0; side < 2; ++side) {
                    const uint level = (side == 0 ? down.first : down.second) * grid.x * SRC_CHANNELS * LEVELS + own[i];
                    pair[side] = sampleAt(levels, level + across[i].first, SRC_DEPTH) * (1 - across[i].share) +
                                 sampleAt(levels, level + across[i].second, SRC_DEPTH) * across[i].share;
                }
                blended[i] = pair[0] * (1 - down.share) + pair[1] * down.share;
            }
            stageQuad(tile, quad, row, gather(blended, 1));
        }
    }
    storeTile(tile);
}
