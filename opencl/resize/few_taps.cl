// Sums down and then across, where outputs have so few taps that they share next to nothing. A
// work-item owns one pixel in each of the tile's rows, and loads their taps for itself.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "resize/taps.cl"

INLINE float sumTaps(__global const uchar* first, long step, Table tableX, Table tableY, int x, int y) {
    Columns columns = 0;
    UNROLL for (int down = 0; down < TAPS_Y; ++down, first += step) {
        float samples[4] = {0.0f};
        UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
            samples[tap] = sampleValue(loadSample(first + tap * SRC_CHANNELS * SRC_BYTES, SRC_DEPTH));
        }
        columns = addDown(columns, weightOf(tableY, y, down), gather(samples, 1));
    }
    const Column sums[4] = {columns.x, columns.y, columns.z, columns.w};
    Total total = 0;
    UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
        total = addAcross(total, weightOf(tableX, x, tap), sums[tap]);
    }
    return finished(total);
}

KERNEL void fewTaps(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), __global const float* restrict wordsX,
                    __global const float* restrict wordsY, int2 origin, int2 pitch) {
    const Source src = SOURCE(src);
    const Table tableX = {wordsX + origin.x, pitch.x, TAPS_X};
    const Table tableY = {wordsY + origin.y, pitch.y, TAPS_Y};
#ifdef AFTER_SOURCE
    DECLARE_TILE(tile, dst);
#define putValue stageSample
#else
    const Tile tile = groupTile(dstBuffer, dstLayout, 0);
#define putValue storeSample
#endif

    FOR_EACH_TASK(x, tile.width / SRC_CHANNELS, TILE_WIDTH / SRC_CHANNELS) {
        const int output = (uint)tile.x / SRC_CHANNELS + x;
        const uint byte = (firstPixel(tableX, output) - src.layout.x.origin) * SRC_CHANNELS * SRC_BYTES;
        // Rows are clamped instead of left out, so that all the loads are in flight at once.
        float values[TILE_ROWS][SRC_CHANNELS];
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const int y = tile.y + min(row, tile.rows - 1);
            __global const uchar* first = src.pixels + (firstPixel(tableY, y) - src.layout.y.origin) * src.layout.step + byte;
            UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
                values[row][channel] = sumTaps(first + channel * SRC_BYTES, src.layout.step, tableX, tableY, output, y);
            }
        }
        UNROLL for (int row = 0; row < TILE_ROWS && row < tile.rows; ++row) {
            UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
                putValue(tile, x * SRC_CHANNELS + channel, row, values[row][channel]);
            }
        }
    }
#ifdef AFTER_SOURCE
    storeTile(tile);
#endif
}
