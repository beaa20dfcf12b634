// Sums down the columns of an image for FloatBox, which src/filters/box/float_box.hpp explains. The
// result is transposed, so the same kernel then sums across. A work-item owns one chunk of one
// column.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/plain.cl"

#define CHUNK 16
#define GROUP 32
// In how many of the source's rows the tile's windows start.
#define TILE_SPAN (TILE_WIDTH / SRC_CHANNELS)
#define TILE_COLUMNS (TILE_ROWS * SRC_CHANNELS)

typedef struct {
    int taps;
    float weight, scale;
} Line;

INLINE float sampleIn(Source src, long row, int sample) {
    const float value = sampleAt(src.pixels + max(row, 0L), sample, SRC_DEPTH);
    return row == BLANK ? 0 : value;
}

// Where the kernel's column of samples lies in the buffer. Under BORDER_WRAP, the column may first
// have to be wrapped into it.
INLINE int sampleOf(Source src, int column) {
    return axisIndex(src.layout.x, src.layout.startX + column / SRC_CHANNELS) * SRC_CHANNELS + column % SRC_CHANNELS;
}

INLINE float sumOfChunk(Source src, __local const long* rows, int sample, float weight) {
    float total = 0;
    UNROLL for (int i = 0; i < CHUNK; ++i) {
        total = fma(weight, sampleIn(src, rows[i], sample), total);
    }
    return total;
}

// The source's coordinates count from the first column, and from the first chunk.
KERNEL void sumChunks(SOURCE_PARAMETERS(src), PLAIN_PARAMETERS(totals), Line line) {
    const Source src = SOURCE(src);
    __local long rows[CHUNK];
    locateRows(src, get_group_id(1) * CHUNK, CHUNK, rows);
    barrier(CLK_LOCAL_MEM_FENCE);
    const int column = get_global_id(0);
    if (column < totalsLayout.samples) {
        PLAIN_ROW(float, PLAIN(totals), get_group_id(1))[column] = sumOfChunk(src, rows, sampleOf(src, column), line.weight);
    }
}

INLINE float sumOfWholeChunks(Plain totals, int column, int first, int count) {
    float sum = 0;
    for (int group = first; group < first + count; group += GROUP) {
        float part = 0;
        for (int chunk = group; chunk < min(group + GROUP, first + count); ++chunk) {
            part += PLAIN_ROW(const float, totals, chunk)[column];
        }
        sum += part;
    }
    return sum;
}

// The first `skipped` windows of the first chunk lie before the output. `totals` starts with the
// second chunk.
KERNEL void sumWindows(SOURCE_PARAMETERS(src), PLAIN_PARAMETERS(totals), TARGET_PARAMETERS(dst), Line line, int skipped) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    const int top = get_group_id(1) * TILE_SPAN;
    const int firstKept = max(top - skipped, 0);
    tile = tileAt(dstBuffer, dstLayout, tile.staged, firstKept * SRC_CHANNELS, get_group_id(0) * TILE_ROWS);
    tile.width = min(tile.width, (top + TILE_SPAN - skipped - firstKept) * SRC_CHANNELS);

    const int wholeChunks = max(line.taps / CHUNK - 1, 0);
    const int firstTail = line.taps % CHUNK;
    __local long heads[TILE_SPAN + NEAR_CHUNKS * CHUNK], tails[TILE_SPAN + CHUNK];
    locateRows(src, top, TILE_SPAN + NEAR_CHUNKS * CHUNK, heads);
    locateRows(src, top + (wholeChunks + 1) * CHUNK, TILE_SPAN + CHUNK, tails);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(task, TILE_COLUMNS * TILE_SPAN / CHUNK, TILE_COLUMNS * TILE_SPAN / CHUNK) {
        const int inTile = (uint)task % TILE_COLUMNS;
        const int start = (uint)task / TILE_COLUMNS * CHUNK;
        const int firstOutput = top + start - skipped - firstKept;
        if (inTile >= tile.rows * SRC_CHANNELS || firstOutput * SRC_CHANNELS >= tile.width) {
            continue;
        }
        const int column = tile.y * SRC_CHANNELS + inTile;
        const int sample = sampleOf(src, column);
        float sums[CHUNK];
        if (line.taps < CHUNK) {
            UNROLL for (int i = 0; i < CHUNK; ++i) {
                sums[i] = 0;
                for (int tap = 0; tap < line.taps; ++tap) {
                    sums[i] = fma(line.weight, sampleIn(src, heads[start + i + tap], sample), sums[i]);
                }
            }
        } else {
            float head = 0;
            UNROLL for (int i = CHUNK - 1; i >= 0; --i) {
                sums[i] = head = fma(line.weight, sampleIn(src, heads[start + i], sample), head);
            }
            float whole = 0;
            if (wholeChunks > NEAR_CHUNKS) {
                whole = sumOfWholeChunks(PLAIN(totals), column, (top + start) / CHUNK, wholeChunks);
            }
            for (int chunk = 1; chunk <= wholeChunks && wholeChunks <= NEAR_CHUNKS; ++chunk) {
                whole += sumOfChunk(src, heads + start + chunk * CHUNK, sample, line.weight);
            }
            float tail = 0;
            for (int i = 0; i < firstTail; ++i) {
                tail = fma(line.weight, sampleIn(src, tails[start + i], sample), tail);
            }
            UNROLL for (int i = 0; i < CHUNK; ++i) {
                sums[i] = sums[i] + tail + whole;
                tail = fma(line.weight, sampleIn(src, tails[start + firstTail + i], sample), tail);
            }
        }
        UNROLL for (int i = 0; i < CHUNK; ++i) {
            if (firstOutput + i >= 0) {
                writeSample(tile, (firstOutput + i) * SRC_CHANNELS + inTile % SRC_CHANNELS, inTile / SRC_CHANNELS, sums[i] * line.scale);
            }
        }
    }
    storeTile(tile);
}
