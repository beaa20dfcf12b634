// The sum of a box of integers: down into local memory, and then across.
//
// A group walks down `stripRows` rows, a tile at a time. Each column's sum gains one row and loses
// one. The sum along a row is kept in the same way, within each run of RUN pixels of one channel:
//
//     columns  B G R B G R B G R B G R B G R ...
//     run        ^     ^     ^     ^     ^
//
// Rows of local memory are 4 modulo 32 words apart, and RUN is 1 modulo 4. So 32 work-items, which
// cover 8 rows by 4 runs, read 32 different banks.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

typedef int Sum;
#include "box/box_mean.cl"

#define QUAD_PITCH (COLUMNS / 4 + 1)
#define RUNS(samples) (CEIL_DIV(samples, RUN * SRC_CHANNELS) * SRC_CHANNELS)

// The source's coordinates count from the first window's top left.
KERNEL void box(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int2 taps, int stripRows, Divisor divisor) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    // The last run reads past the tile.
    __local int4 columns[TILE_ROWS * QUAD_PITCH + (RUN + 1) * SRC_CHANNELS / 4 + 1];
    __local int4* latest = columns + (TILE_ROWS - 1) * QUAD_PITCH;
    __local long rows[2 * TILE_ROWS];
    const int top = get_group_id(1) * stripRows;
    const int skew = quadSkew(src, tile.x);
    const int left = tile.x - skew;
    const int quadCount = CEIL_DIV(skew + tile.width + (taps.x - 1) * SRC_CHANNELS, 4);

    // The sums start as those of the row above the group's first.
    for (int first = 0; first < taps.y; first += TILE_ROWS) {
        locateRows(src, top - 1 + first, TILE_ROWS, rows);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_TASK(quad, quadCount, COLUMNS / 4) {
            Quad entering[TILE_ROWS];
            readColumn(src, left + 4 * quad, rows, entering);
            int4 sum = first > 0 ? latest[quad] : 0;
            UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                sum += quadIntegers(first + row < taps.y ? entering[row] : 0, SRC_DEPTH);
            }
            latest[quad] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int y = top; y < min(top + stripRows, dstLayout.rows); y += TILE_ROWS) {
        tile = tileAt(dstBuffer, dstLayout, tile.staged, tile.x, y);
        FOR_EACH_TASK(i, 2 * TILE_ROWS, 2 * TILE_ROWS) {
            rows[i] = rowOffset(src, y - 1 + (i < TILE_ROWS ? i : i - TILE_ROWS + taps.y));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_TASK(quad, quadCount, COLUMNS / 4) {
            Quad leaving[TILE_ROWS], entering[TILE_ROWS];
            readColumn(src, left + 4 * quad, rows, leaving);
            readColumn(src, left + 4 * quad, rows + TILE_ROWS, entering);
            int4 sum = latest[quad];
            UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                sum += quadIntegers(entering[row], SRC_DEPTH) - quadIntegers(leaving[row], SRC_DEPTH);
                columns[row * QUAD_PITCH + quad] = sum;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        FOR_EACH_TASK(task, RUNS(tile.width) * TILE_ROWS, RUNS(TILE_WIDTH) * TILE_ROWS) {
            const uint run = (uint)task / TILE_ROWS;
            const int row = (uint)task % TILE_ROWS;
            const int x = run / SRC_CHANNELS * (RUN * SRC_CHANNELS) + run % SRC_CHANNELS;
            __local const int* leaving = (__local const int*)(columns + row * QUAD_PITCH) + skew + x;
            __local const int* entering = leaving + (taps.x - 1) * SRC_CHANNELS;
            int sum = 0;
            for (int tap = 0; tap < taps.x - 1; ++tap) {
                sum += leaving[tap * SRC_CHANNELS];
            }
            int sums[RUN];
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = sum + entering[i * SRC_CHANNELS];
                sum = sums[i] - leaving[i * SRC_CHANNELS];
            }
            UNROLL for (int i = 0; i < RUN; ++i) {
                stageBits(tile, x + i * SRC_CHANNELS, row, boxBits(sums[i], divisor));
            }
        }
        storeTile(tile);
    }
}
