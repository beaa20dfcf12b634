// Both passes of a separable filter in one kernel.
//
// The vertical pass reads the image and leaves floats in local memory. There a work-item owns a
// quad in each of the tile's rows. In the horizontal pass it owns a run of RUN neighbouring samples,
// and reads them as quads too.
//
// Each pass takes its taps in unrolled groups of GROUP_TAPS_*. The first SURE_TAPS_* of a group
// are known to exist. The rest are skipped when they do not, for a zero weight would spread a NaN.

// If the taps down make one group, all their rows are read at once. With more taps they are read
// group by group, and the last rows are carried over unconverted, which takes a quarter of the
// registers.
#define CARRIED_ROWS (MAX_TAPS_Y > GROUP_TAPS_Y ? TILE_ROWS - 1 : 0)
#define COLUMN_ROWS (TILE_ROWS - 1 + GROUP_TAPS_Y - CARRIED_ROWS)

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

// With a pitch that is odd, the quads of 8 rows lie in different banks of local memory.
#define QUAD_PITCH (COLUMNS / 4 + 1)
#define LOCATED_ROWS (TILE_ROWS - 1 + CEIL_DIV(MAX_TAPS_Y, GROUP_TAPS_Y) * GROUP_TAPS_Y)
// How far into a quad of local memory a run's first tap lies. It must be a constant, since it decides
// which register holds which sample. A centred kernel of MAX_TAPS_X taps has the same skew in a whole
// image, and so can store its quads with no shift.
#define LOCAL_SKEW (SRC_ALIGNED ? -(MAX_TAPS_X / 2 * SRC_CHANNELS) & 3 : 0)
// How many quads a run reads for one group of taps.
#define RUN_QUADS CEIL_DIV(LOCAL_SKEW + RUN + (GROUP_TAPS_X - 1) * SRC_CHANNELS, 4)
#define EDGES_FIRST (MAX_TAPS_Y > 15)  // With fewer taps, finding the tile costs more than it saves.

// The weights are padded, so that the last group can be loaded whole.
typedef WEIGHTS(CEIL_DIV(MAX_TAPS_X, GROUP_TAPS_X) * GROUP_TAPS_X) WeightsX;
typedef WEIGHTS(CEIL_DIV(MAX_TAPS_Y, GROUP_TAPS_Y) * GROUP_TAPS_Y) WeightsY;

INLINE void loadWeights(const float4* table, int first, int count, float* weights) {
    UNROLL for (int i = 0; i < CEIL_DIV(count, 4); ++i) {
        spread(table[first / 4 + i], weights + 4 * i);
    }
}

INLINE void sumColumn(Source src, int x, __local const long* rows, const float4* table, int taps, float4* sums) {
    Quad quads[CARRIED_ROWS + COLUMN_ROWS];
    if (CARRIED_ROWS > 0) {
        readColumn(src, x, rows, quads);
    }
    ROLLED for (int first = 0; first < (MAX_TAPS_Y > GROUP_TAPS_Y ? taps : 1); first += GROUP_TAPS_Y) {
        readColumn(src, x, rows + CARRIED_ROWS + first, quads + CARRIED_ROWS);
        float weights[GROUP_TAPS_Y + 3];
        loadWeights(table, first, GROUP_TAPS_Y, weights);
        float4 values[CARRIED_ROWS + COLUMN_ROWS];
        UNROLL for (int row = 0; row < TILE_ROWS - 1; ++row) {
            values[row] = quadFloats(quads[row], SRC_DEPTH);
        }
        UNROLL for (int tap = 0; tap < GROUP_TAPS_Y; ++tap) {
            if (tap >= SURE_TAPS_Y && first + tap >= taps) {
                return;
            }
            values[tap + TILE_ROWS - 1] = quadFloats(quads[tap + TILE_ROWS - 1], SRC_DEPTH);
            UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                sums[row] = fma(weights[tap], values[tap + row], sums[row]);
            }
        }
        UNROLL for (int row = 0; row < CARRIED_ROWS; ++row) {
            quads[row] = quads[GROUP_TAPS_Y + row];
        }
    }
}

// The shift is at most 3 either way, and the same for the whole group. The spare quad between two rows
// takes what hangs over.
INLINE void storeColumn(const float4* sums, int shift, __local float4* column) {
    if (shift == 0) {
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            column[row * QUAD_PITCH] = sums[row];
        }
        return;
    }
    UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
        vstore4(sums[row], row * QUAD_PITCH, (__local float*)column + shift);
    }
}

INLINE void sumRun(__local const float4* columns, const float4* table, int taps, float* sums) {
    ROLLED for (int first = 0; first < (MAX_TAPS_X > GROUP_TAPS_X ? taps : 1); first += GROUP_TAPS_X) {
        float weights[GROUP_TAPS_X + 3];
        loadWeights(table, first, GROUP_TAPS_X, weights);
        float values[4 * RUN_QUADS];
        UNROLL for (int i = 0; i < RUN_QUADS; ++i) {
            spread(columns[first / 4 * SRC_CHANNELS + i], values + 4 * i);
        }
        UNROLL for (int tap = 0; tap < GROUP_TAPS_X; ++tap) {
            if (tap >= SURE_TAPS_X && first + tap >= taps) {
                return;
            }
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = fma(weights[tap], values[LOCAL_SKEW + tap * SRC_CHANNELS + i], sums[i]);
            }
        }
    }
}

KERNEL void separable(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), WeightsX weightsX,
                      WeightsY weightsY, int2 taps, int2 anchor, float delta) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    if (EDGES_FIRST) {
        const int2 corner = edgesFirst() * (int2)(TILE_WIDTH, TILE_ROWS);
        tile = tileAt(dstBuffer, dstLayout, tile.staged, corner.x, corner.y);
    }
    // A shifted quad may start before the first row, and the last run reads past the last.
    __local float4 padded[1 + TILE_ROWS * QUAD_PITCH + RUN / 4 + 1];
    __local float4* columns = padded + 1;
    __local long rows[LOCATED_ROWS];
    locateRows(src, tile.y - anchor.y, LOCATED_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int left = tile.x - anchor.x * SRC_CHANNELS;
    const int imageSkew = quadSkew(src, left);
    FOR_EACH_TASK(quad, CEIL_DIV(imageSkew + tile.width + (taps.x - 1) * SRC_CHANNELS, 4), COLUMNS / 4) {
        float4 sums[TILE_ROWS] = {0.0f};
        sumColumn(src, left - imageSkew + 4 * quad, rows, weightsY.quads, taps.y, sums);
        storeColumn(sums, LOCAL_SKEW - imageSkew, columns + quad);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(task, CEIL_DIV(tile.width, RUN) * TILE_ROWS, CEIL_DIV(TILE_WIDTH, RUN) * TILE_ROWS) {
        const int firstQuad = (uint)task / TILE_ROWS * (RUN / 4);
        const int row = (uint)task % TILE_ROWS;
        float sums[RUN] = {0.0f};
        sumRun(columns + row * QUAD_PITCH + firstQuad, weightsX.quads, taps.x, sums);
        UNROLL for (int i = 0; i < RUN / 4; ++i) {
            const float4 four = gather(sums + 4 * i, 1);
            stageQuad(tile, firstQuad + i, row, ADDS_DELTA ? delta + four : four);
        }
    }
    storeTile(tile);
}
