// A kernel of any size, taken in blocks of BLOCK_SIDE by BLOCK_SIDE taps, each column by column.
// The host lists the blocks in a table, row by row, and may trim or leave out those with zeros. Each
// has a float4 with its left, top, width and height, and then BLOCK_SIDE weights for each column.
//
// A work-item owns one sample in each of the tile's rows. Every value that it reads from the window
// then serves up to BLOCK_ROWS of its sums.

#define COLUMN_ROWS 8

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "filter2d/filter2d_input.cl"

#define WINDOW_ROWS (TILE_ROWS + BLOCK_ROWS - 1)
#define LOCATED_ROWS (CEIL_DIV(WINDOW_ROWS, COLUMN_ROWS) * COLUMN_ROWS)
#define WINDOW_QUADS CEIL_DIV(TILE_WIDTH + (BLOCK_SIDE - 1) * TAP_STRIDE, 4)

INLINE void fillWindow(__local float4* window, Source src, float4 grayWeights, int x, __local const long* rows, int quads) {
    const int tasks = WINDOW_QUADS * LOCATED_ROWS / COLUMN_ROWS;
    FOR_EACH_TASK(task, tasks, tasks) {
        const int quad = task % WINDOW_QUADS;
        const int top = task / WINDOW_QUADS * COLUMN_ROWS;
        if (quad < quads) {
            Quad column[COLUMN_ROWS];
            readInput(src, grayWeights, x + 4 * quad, rows + top, column);
            UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
                if (top + row < WINDOW_ROWS) {
                    window[(top + row) * WINDOW_QUADS + quad] = quadFloats(column[row], INPUT_DEPTH);
                }
            }
        }
    }
}

INLINE void sumBlock(__local const float* window, __global const float4* weights, int columns,
                     int rows, float* sums) {
    ROLLED for (int column = 0; column < columns; ++column) {
        float taps[BLOCK_SIDE];
        UNROLL for (int i = 0; i < CEIL_DIV(BLOCK_ROWS, 4); ++i) {
            spread(weights[column * (BLOCK_SIDE / 4) + i], taps + 4 * i);
        }
        float values[WINDOW_ROWS];
        UNROLL for (int row = 0; row < WINDOW_ROWS; ++row) {
            values[row] = window[row * 4 * WINDOW_QUADS + column * TAP_STRIDE];
        }
        UNROLL for (int tap = 0; tap < BLOCK_ROWS; ++tap) {
            if (tap < rows) {
                UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                    sums[row] = fma(taps[tap], values[row + tap], sums[row]);
                }
            }
        }
    }
}

KERNEL void filter2D(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), __global const float4* table,
                     int blockCount, int2 anchor, float delta, float4 grayWeights) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local float4 window[WINDOW_ROWS * WINDOW_QUADS];
    __local long rows[LOCATED_ROWS];
    const int x = get_local_id(0);

    float totals[TILE_ROWS];  // The sums over the current row of blocks.
    float earlierTotals[TILE_ROWS] = {0.0f};
    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        totals[row] = ONE_BLOCK_ROW ? delta : 0.0f;
    }
    int top = 0;
    for (int block = 0; block < blockCount; ++block) {
        const int4 place = convert_int4(*table++);
        const int2 corner = place.lo, extent = place.hi;
        if (!ONE_BLOCK_ROW && corner.y != top) {
            top = corner.y;
            UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                earlierTotals[row] += totals[row];
                totals[row] = 0.0f;
            }
        }
        locateRows(src, tile.y + corner.y - anchor.y, LOCATED_ROWS, rows);
        barrier(CLK_LOCAL_MEM_FENCE);
        fillWindow(window, src, grayWeights, tile.x + (corner.x - anchor.x) * TAP_STRIDE,
                   rows, CEIL_DIV(TILE_WIDTH + (extent.x - 1) * TAP_STRIDE, 4));
        barrier(CLK_LOCAL_MEM_FENCE);

        float sums[TILE_ROWS] = {0.0f};
        __local const float* first = (__local const float*)window + x;
        if (ONE_BLOCK_ROW || extent.y == BLOCK_ROWS) {
            sumBlock(first, table, extent.x, BLOCK_ROWS, sums);
        } else {
            sumBlock(first, table, extent.x, extent.y, sums);
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            totals[row] += sums[row];
        }
        table += extent.x * (BLOCK_SIDE / 4);
    }

    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        writeSample(tile, x, row, ONE_BLOCK_ROW ? totals[row] : delta + (earlierTotals[row] + totals[row]));
    }
    storeTile(tile);
}
