// Sums down and then across, with weights from tables. See src/filters/resize/resample.hpp.
//
// Going down, a work-item owns a quad in a block of four output rows. The block's source rows are
// listed with a weight for each of the four, so a row that they share is read and converted once:
//
//     source row   10 11 12 13 14 15 16 17 18 19 20
//     output 0      w  w  w  w  w  .  .  .  .  .  .
//     output 1      .  .  w  w  w  w  w  .  .  .  .     and so on
//
// TAPS_Y, LEAST_STEP and MOST_STEP tell the compiler where the dots lie, unless TAPS_Y is 0. Going
// across, a work-item owns one sample in each of the tile's rows.

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "resize/taps.cl"

#define BLOCKS (TILE_ROWS / 4)
#define COLUMN_PITCH (COLUMNS + 4)

// Finds entry `entry` of a block's list. Rows that no output reads are left out, and past the end
// of the list the last row repeats with no weight.
INLINE void listRow(Source src, Table table, int4 outputs, int entry, __local long* row, __local float4* weights) {
    int4 first = (int4)(firstPixel(table, outputs.x), firstPixel(table, outputs.y),
                              firstPixel(table, outputs.z), firstPixel(table, outputs.w));
    // Past the last output, the first rows still advance by LEAST_STEP, as sumDown assumes.
    first.y = max(first.y, first.x + LEAST_STEP);
    first.z = max(first.z, first.y + LEAST_STEP);
    first.w = max(first.w, first.z + LEAST_STEP);
    const int4 advance = min(first - first.xxyz, (int4)table.taps);
    const int4 taps = entry - (int4)(0, advance.y, advance.y + advance.z, advance.y + advance.z + advance.w);
    const int4 rows = first + min(taps, (int4)(table.taps - 1));
    *row = rowOffset(src, taps.w >= 0 ? rows.w : taps.z >= 0 ? rows.z : taps.y >= 0 ? rows.y : rows.x);
    *weights = (float4)(weightOf(table, outputs.x, taps.x), weightOf(table, outputs.y, taps.y),
                        weightOf(table, outputs.z, taps.z), weightOf(table, outputs.w, taps.w));
}

INLINE void sumDown(Source src, int x, __local const long* rows, __local const float4* weights, int listed, Columns* sums) {
#if TAPS_Y > 0
    UNROLL for (int first = 0; first < MAX_LISTED; first += COLUMN_ROWS) {
#else
    ROLLED for (int first = 0; first < listed; first += COLUMN_ROWS) {
#endif
        Quad quads[COLUMN_ROWS];
        readColumn(src, x, rows + first, quads);
        UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
            float four[4];
            spread(weights[first + i], four);
            UNROLL for (int row = 0; row < 4; ++row) {
                if (TAPS_Y == 0 || (first + i >= row * LEAST_STEP && first + i < row * MOST_STEP + TAPS_Y)) {
                    sums[row] = addDown(sums[row], four[row], quadFloats(quads[i], SRC_DEPTH));
                }
            }
        }
    }
}

INLINE void sumAcross(__local const Column* columns, Table table, int output, Total* sums) {
    __global const float* weight = table.words + output;
#if TAPS_X > 0
    UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
#else
    _Pragma("unroll 4") for (int tap = 0; tap < table.taps; ++tap) {
#endif
        weight += table.pitch;
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            sums[row] = addAcross(sums[row], *weight, columns[row * COLUMN_PITCH + tap * SRC_CHANNELS]);
        }
    }
}

// A tile uses only `tileSamples` of its TILE_WIDTH, so that the samples that it reads fit within
// COLUMNS.
KERNEL void manyTaps(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), __global const float* restrict wordsX,
                     __global const float* restrict wordsY, int2 origin, int2 pitch, int2 taps, int listed,
                     int tileSamples) {
    const Source src = SOURCE(src);
    const Table tableX = {wordsX + origin.x, pitch.x, taps.x};
    const Table tableY = {wordsY + origin.y, pitch.y, taps.y};
    DECLARE_TILE(tile, dst);
    tile = tileAt(dstBuffer, dstLayout, tile.staged, get_group_id(0) * tileSamples, get_group_id(1) * TILE_ROWS);
    tile.width = min(tile.width, tileSamples);

    const int2 span = sourceSpan(src, tableX, tile);

    __local long rows[BLOCKS * MAX_LISTED];
    __local float4 weights[BLOCKS * MAX_LISTED];
    FOR_EACH_TASK(task, BLOCKS * MAX_LISTED, BLOCKS * MAX_LISTED) {
        const int4 outputs = min((int)((uint)task / MAX_LISTED * 4) + (int4)(0, 1, 2, 3), (int4)(tile.rows - 1));
        listRow(src, tableY, tile.y + outputs, (uint)task % MAX_LISTED, rows + task, weights + task);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __local Columns columns[TILE_ROWS * COLUMN_PITCH / 4];
    FOR_EACH_TASK(task, BLOCKS * COLUMNS / 4, BLOCKS * COLUMNS / 4) {
        const int block = (uint)task / (COLUMNS / 4);
        const int quad = (uint)task % (COLUMNS / 4);
        if (span.x + 4 * quad < span.y) {
            Columns sums[4] = {0};
            // Padded taps may lie outside the image.
            const int sample = bufferSample(src, span.x + 4 * quad);
            if (sample > -4 && sample < src.layout.x.count * SRC_CHANNELS) {
                sumDown(src, span.x + 4 * quad, rows + block * MAX_LISTED, weights + block * MAX_LISTED, listed, sums);
            }
            UNROLL for (int row = 0; row < 4; ++row) {
                columns[(4 * block + row) * (COLUMN_PITCH / 4) + quad] = sums[row];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(x, tile.width, TILE_WIDTH) {
        const uint sample = tile.x + x;
        Total sums[TILE_ROWS] = {0};
        sumAcross((__local const Column*)columns + firstSample(tableX, sample) - span.x, tableX, sample / SRC_CHANNELS, sums);
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            if (row < tile.rows) {
                writeSample(tile, x, row, finished(sums[row]));
            }
        }
    }
    storeTile(tile);
}
