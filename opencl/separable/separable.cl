// Both passes of a separable filter in one kernel.
//
// The vertical pass reads the image and leaves floats in local memory. There a work-item owns a
// quad in each of the tile's rows. In the horizontal pass it owns RUN pixels of one channel:
//
//     columns  B G R B G R B G R B G R B G R ...
//     run        ^     ^     ^     ^     ^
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

// The pitch is 4 modulo 32 and RUN is 1 modulo 4. So 32 work-items, which cover 8 rows by 4 runs,
// read 32 different banks of local memory.
#define COLUMN_PITCH (COLUMNS + 4)
#define LOCATED_ROWS (TILE_ROWS - 1 + CEIL_DIV(MAX_TAPS_Y, GROUP_TAPS_Y) * GROUP_TAPS_Y)
#define RUNS(samples) (CEIL_DIV(samples, RUN * SRC_CHANNELS) * SRC_CHANNELS)
#define SPARE_COLUMNS ((RUN + GROUP_TAPS_X) * SRC_CHANNELS)  // The last run reads past the tile.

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

INLINE void sumRun(__local const float* columns, const float4* table, int taps, float* sums) {
    ROLLED for (int first = 0; first < (MAX_TAPS_X > GROUP_TAPS_X ? taps : 1); first += GROUP_TAPS_X) {
        float weights[GROUP_TAPS_X + 3];
        loadWeights(table, first, GROUP_TAPS_X, weights);
        float values[RUN + GROUP_TAPS_X - 1];
        UNROLL for (int i = 0; i < RUN + GROUP_TAPS_X - 1; ++i) {
            values[i] = columns[(first + i) * SRC_CHANNELS];
        }
        UNROLL for (int tap = 0; tap < GROUP_TAPS_X; ++tap) {
            if (tap >= SURE_TAPS_X && first + tap >= taps) {
                return;
            }
            UNROLL for (int i = 0; i < RUN; ++i) {
                sums[i] = fma(weights[tap], values[tap + i], sums[i]);
            }
        }
    }
}

KERNEL void separable(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), WeightsX weightsX,
                      WeightsY weightsY, int2 taps, int2 anchor, float delta) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local float4 columns[(TILE_ROWS * COLUMN_PITCH + SPARE_COLUMNS) / 4 + 1];
    __local long rows[LOCATED_ROWS];
    locateRows(src, tile.y - anchor.y, LOCATED_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int left = tile.x - anchor.x * SRC_CHANNELS;
    const int skew = quadSkew(src, left);

    FOR_EACH_TASK(quad, CEIL_DIV(skew + tile.width + (taps.x - 1) * SRC_CHANNELS, 4), COLUMNS / 4) {
        float4 sums[TILE_ROWS] = {0.0f};
        sumColumn(src, left - skew + 4 * quad, rows, weightsY.quads, taps.y, sums);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            columns[row * (COLUMN_PITCH / 4) + quad] = sums[row];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(task, RUNS(tile.width) * TILE_ROWS, RUNS(TILE_WIDTH) * TILE_ROWS) {
        const uint run = (uint)task / TILE_ROWS;
        const int row = (uint)task % TILE_ROWS;
        const int x = run / SRC_CHANNELS * (RUN * SRC_CHANNELS) + run % SRC_CHANNELS;
        float sums[RUN] = {0.0f};
        sumRun((__local const float*)columns + row * COLUMN_PITCH + skew + x, weightsX.quads, taps.x, sums);
        UNROLL for (int i = 0; i < RUN; ++i) {
            stageSample(tile, x + i * SRC_CHANNELS, row, ADDS_DELTA ? delta + sums[i] : sums[i]);
        }
    }
    storeTile(tile);
}
