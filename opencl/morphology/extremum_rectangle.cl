// The minimum or maximum of a rectangle, in the two passes of box/box.cl.
//
// Neighbouring windows share most of their taps. For four windows of seven taps:
//
//     head  core  tail
//     ####  ###
//      ###  ###   #
//       ##  ###   ##
//        #  ###   ###
//
// So each window takes a suffix of the head, the whole core, and a prefix of the tail. Windows too
// short for a core have their length in SHORT_TAPS_*, which is otherwise 0.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"

#define EXTREME(a, b) (DILATES ? max(a, b) : min(a, b))
#define COLUMN_PITCH (COLUMNS + 4)
#define RUNS(samples) (CEIL_DIV(samples, RUN * SRC_CHANNELS) * SRC_CHANNELS)
#define LOCATED_ROWS (TILE_ROWS + (SHORT_TAPS_Y > 0 ? TILE_ROWS : MAX_SIDE))

INLINE void readKeys(Source src, int x, __local const long* rows, int4* keys) {
    Quad quads[COLUMN_ROWS];
    readColumn(src, x, rows, quads);
    UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
        keys[row] = quadKeys(quads[row]);
    }
}

INLINE void foldColumn(Source src, int x, __local const long* rows, int taps, int4* best) {
    int4 keys[2 * TILE_ROWS];
    readKeys(src, x, rows, keys);
    if (SHORT_TAPS_Y > 0) {
        readKeys(src, x, rows + TILE_ROWS, keys + TILE_ROWS);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            best[row] = keys[row];
            UNROLL for (int tap = 1; tap < SHORT_TAPS_Y; ++tap) {
                best[row] = EXTREME(best[row], keys[row + tap]);
            }
        }
        return;
    }
    int4 running = keys[TILE_ROWS - 1];
    UNROLL for (int row = TILE_ROWS - 1; row >= 0; --row) {
        best[row] = running = EXTREME(running, keys[row]);
    }
    running = keys[TILE_ROWS - 1];
    // The tail starts with the core's last row.
    ROLLED for (int first = TILE_ROWS; first < taps - 1; first += TILE_ROWS) {
        readKeys(src, x, rows + first, keys);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            running = first + row < taps ? EXTREME(running, keys[row]) : running;
        }
    }
    readKeys(src, x, rows + taps - 1, keys);
    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        running = EXTREME(running, keys[row]);
        best[row] = EXTREME(best[row], running);
    }
}

INLINE void foldRun(__local const int* keys, int taps, int* best) {
    if (SHORT_TAPS_X > 0) {
        UNROLL for (int i = 0; i < RUN; ++i) {
            best[i] = keys[i * SRC_CHANNELS];
            UNROLL for (int tap = 1; tap < SHORT_TAPS_X; ++tap) {
                best[i] = EXTREME(best[i], keys[(i + tap) * SRC_CHANNELS]);
            }
        }
        return;
    }
    int running = best[RUN - 1] = keys[(RUN - 1) * SRC_CHANNELS];
    UNROLL for (int i = RUN - 2; i >= 0; --i) {
        best[i] = EXTREME(best[i + 1], keys[i * SRC_CHANNELS]);
    }
    for (int tap = RUN; tap < taps - 1; ++tap) {
        running = EXTREME(running, keys[tap * SRC_CHANNELS]);
    }
    UNROLL for (int i = 0; i < RUN; ++i) {
        running = EXTREME(running, keys[(taps - 1 + i) * SRC_CHANNELS]);
        best[i] = EXTREME(best[i], running);
    }
}

// The source's coordinates count from the first window's top left.
KERNEL void extremum(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int2 taps, uint4 blank) {
    Source src = SOURCE(src);
    src.blank = blank;
    DECLARE_TILE(tile, dst);
    // The last run reads past the tile.
    __local int4 columns[(TILE_ROWS * COLUMN_PITCH + RUN * SRC_CHANNELS) / 4 + 1];
    __local long rows[LOCATED_ROWS];
    locateRows(src, tile.y, LOCATED_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int skew = quadSkew(src, tile.x);
    FOR_EACH_TASK(quad, CEIL_DIV(skew + tile.width + (taps.x - 1) * SRC_CHANNELS, 4), COLUMNS / 4) {
        int4 best[TILE_ROWS];
        foldColumn(src, tile.x - skew + 4 * quad, rows, taps.y, best);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            columns[row * (COLUMN_PITCH / 4) + quad] = best[row];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(task, RUNS(tile.width) * TILE_ROWS, RUNS(TILE_WIDTH) * TILE_ROWS) {
        const uint run = (uint)task / TILE_ROWS;
        const int row = (uint)task % TILE_ROWS;
        const int x = run / SRC_CHANNELS * (RUN * SRC_CHANNELS) + run % SRC_CHANNELS;
        int best[RUN];
        foldRun((__local const int*)columns + row * COLUMN_PITCH + skew + x, taps.x, best);
        UNROLL for (int i = 0; i < RUN; ++i) {
            stageBits(tile, x + i * SRC_CHANNELS, row, keyBits(best[i]));
        }
    }
    storeTile(tile);
}
