// Sums across and then down, for an image that grows. See src/filters/resize/resample.hpp.
//
// The tile's source samples are first copied to local memory, unconverted. A work-item then owns a
// share of four samples in each of the tile's rows. It sums each source row across, once, and keeps
// the last TAPS_Y of those to sum down.

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "resize/taps.cl"

// The window of source samples has COLUMNS by WINDOW_ROWS, which is a multiple of COLUMN_ROWS.
#define WINDOW_QUADS (COLUMNS / 4)
#define WINDOW_TASKS (WINDOW_QUADS * (WINDOW_ROWS / COLUMN_ROWS))

// How the four samples of a share read a row of the window.
typedef struct {
    int first[4];
    float weights[4][TAPS_X];
} Across;

INLINE float windowValue(__local const void* window, int index) {
    return sampleValue(SRC_BYTES == 1   ? ((__local const uchar*)window)[index]
                       : SRC_BYTES == 2 ? ((__local const ushort*)window)[index]
                                        : ((__local const uint*)window)[index]);
}

INLINE float4 sumAcross(__local const void* window, int row, const Across* across) {
    float sums[4] = {0.0f};
    UNROLL for (int i = 0; i < 4; ++i) {
        UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
            const int index = row * COLUMNS + across->first[i] + tap * SRC_CHANNELS;
            sums[i] = addAcross(sums[i], across->weights[i][tap], windowValue(window, index));
        }
    }
    return gather(sums, 1);
}

KERNEL void enlarge(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), __global const float* restrict wordsX,
                    __global const float* restrict wordsY, int2 origin, int2 pitch) {
    const Source src = SOURCE(src);
    const Table tableX = {wordsX + origin.x, pitch.x, TAPS_X};
    const Table tableY = {wordsY + origin.y, pitch.y, TAPS_Y};
    DECLARE_TILE(tile, dst);
    const int2 span = sourceSpan(src, tableX, tile);
    const int top = firstPixel(tableY, tile.y);

    __local long rows[WINDOW_ROWS];
    locateRows(src, top, WINDOW_ROWS, rows);
    // For each output row, its first source row in the window. The list ends with -1.
    __local int firstRows[TILE_ROWS + 1];
    __local float weightsY[TILE_ROWS][TAPS_Y] __attribute__((aligned(16)));
    FOR_EACH_TASK(row, TILE_ROWS + 1, TILE_ROWS + 1) {
        firstRows[row] = row < tile.rows ? firstPixel(tableY, tile.y + row) - top : -1;
        UNROLL for (int tap = 0; tap < TAPS_Y && row < tile.rows; ++tap) {
            weightsY[row][tap] = weightOf(tableY, tile.y + row, tap);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __local uint4 window[CEIL_DIV(WINDOW_ROWS * COLUMNS * SRC_BYTES, 16)];
    FOR_EACH_TASK(task, WINDOW_TASKS, WINDOW_TASKS) {
        const int quad = (uint)task % WINDOW_QUADS;
        const int row = (uint)task / WINDOW_QUADS * COLUMN_ROWS;
        if (span.x + 4 * quad < span.y) {
            Quad quads[COLUMN_ROWS];
            readColumn(src, span.x + 4 * quad, rows + row, quads);
            UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
                putQuad(window, (row + i) * WINDOW_QUADS + quad, quads[i], SRC_DEPTH);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(share, sharesIn(tile), TILE_WIDTH / 4) {
        Across across;
        UNROLL for (int i = 0; i < 4; ++i) {
            const uint sample = tile.x + min(sampleOfShare(share, i), tile.width - 1);
            across.first[i] = firstSample(tableX, sample) - span.x;
            UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
                across.weights[i][tap] = weightOf(tableX, sample / SRC_CHANNELS, tap);
            }
        }
        float4 recent[TAPS_Y];
        UNROLL for (int tap = 1; tap < TAPS_Y; ++tap) {
            recent[tap] = sumAcross(window, tap - 1, &across);
        }
        // Unrolling saves moving the recent sums from register to register.
        _Pragma("unroll 8")
        for (int first = 0, row = 0; row < tile.rows; ++first) {
            UNROLL for (int tap = 1; tap < TAPS_Y; ++tap) {
                recent[tap - 1] = recent[tap];
            }
            recent[TAPS_Y - 1] = sumAcross(window, first + TAPS_Y - 1, &across);
            ROLLED for (; firstRows[row] == first; ++row) {
                float4 sums = 0.0f;
                UNROLL for (int tap = 0; tap < TAPS_Y; ++tap) {
                    sums = addDown(sums, weightsY[row][tap], recent[tap]);
                }
                writeShare(tile, share, row, (float4)(finished(sums.x), finished(sums.y), finished(sums.z), finished(sums.w)));
            }
        }
    }
    storeTile(tile);
}
