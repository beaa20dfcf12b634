// Sums down and then across, where outputs have so few taps that they share next to nothing. A
// work-item owns one pixel in each of the tile's rows, and loads their taps for itself.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "resize/taps.cl"

// SRC_ALIGNED says that each pixel is one aligned quad, which a single load reads.
INLINE float4 loadPixel(Source src, __global const uchar* at) {
    if (SRC_ALIGNED) {
        Quad quad;
        loadQuads(src, at, 1, &quad);
        return quadFloats(quad, SRC_DEPTH);
    }
    float samples[4] = {0.0f};
    UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
        samples[channel] = sampleValue(loadSample(at + channel * SRC_BYTES, SRC_DEPTH));
    }
    return gather(samples, 1);
}

INLINE void sumTaps(Source src, __global const uchar* first, Table tableX, Table tableY, int x, int y, float* pixel) {
    // The loads go row by row, so that those that share a line of the cache follow each other.
    Columns columns[TAPS_X] = {(Columns)0};
    UNROLL for (int down = 0; down < TAPS_Y; ++down, first += src.layout.step) {
        UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
            const float4 samples = loadPixel(src, first + tap * SRC_CHANNELS * SRC_BYTES);
            columns[tap] = addDown(columns[tap], weightOf(tableY, y, down), samples);
        }
    }
    Total totals[4] = {0};
    UNROLL for (int tap = 0; tap < TAPS_X; ++tap) {
        const Column sums[4] = {columns[tap].x, columns[tap].y, columns[tap].z, columns[tap].w};
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
            totals[channel] = addAcross(totals[channel], weightOf(tableX, x, tap), sums[channel]);
        }
    }
    UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
        pixel[channel] = finished(totals[channel]);
    }
}

KERNEL void fewTaps(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), __global const float* restrict wordsX,
                    __global const float* restrict wordsY, int2 origin, int2 pitch) {
    const Source src = SOURCE(src);
    const Table tableX = {wordsX + origin.x, pitch.x, TAPS_X};
    const Table tableY = {wordsY + origin.y, pitch.y, TAPS_Y};
    DECLARE_TILE(tile, dst);

    FOR_EACH_TASK(x, tile.width / SRC_CHANNELS, TILE_WIDTH / SRC_CHANNELS) {
        const int output = (uint)tile.x / SRC_CHANNELS + x;
        const uint byte = (firstPixel(tableX, output) - src.layout.x.origin) * SRC_CHANNELS * SRC_BYTES;
        // Rows are clamped instead of left out, so that all the loads are in flight at once.
        float values[TILE_ROWS][SRC_CHANNELS];
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const int y = tile.y + min(row, tile.rows - 1);
            __global const uchar* first = src.pixels + (firstPixel(tableY, y) - src.layout.y.origin) * src.layout.step + byte;
            sumTaps(src, first, tableX, tableY, output, y, values[row]);
        }
        UNROLL for (int row = 0; row < TILE_ROWS && row < tile.rows; ++row) {
            UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
                writeSample(tile, x * SRC_CHANNELS + channel, row, values[row][channel]);
            }
        }
    }
    storeTile(tile);
}
