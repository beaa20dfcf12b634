// The horizontal pass of a box that is too large for box.cl alone. Its source is the sums of the
// columns, which box.cl has computed.
//
// A group walks along one row, a tile at a time. From one pixel to the next, the sum changes by the
// column that enters less the one that leaves. So the sums are a prefix sum of those changes.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

typedef long Sum;
#include "box/box_mean.cl"

#define RUNS (TILE_WIDTH / RUN)  // A run is RUN pixels of one channel.
#define TILE_PIXELS (TILE_WIDTH / SRC_CHANNELS)

INLINE int startOf(uint run) {
    return run / SRC_CHANNELS * (RUN * SRC_CHANNELS) + run % SRC_CHANNELS;
}

INLINE void readChanges(Source src, long row, int left, int taps, __local int* changes) {
    const int first = bufferSample(src, (left - 1) * SRC_CHANNELS);
    if (left > 0 && first >= 0 && first + taps * SRC_CHANNELS + TILE_WIDTH <= src.layout.x.count * SRC_CHANNELS) {
        __global const int* leaving = (__global const int*)(src.pixels + row) + first;
        _Pragma("unroll 8") for (int i = get_local_id(0); i < TILE_WIDTH; i += GROUP_SIZE) {
            changes[i] = leaving[i + taps * SRC_CHANNELS] - leaving[i];
        }
        return;
    }
    for (uint i = get_local_id(0); i < TILE_WIDTH; i += GROUP_SIZE) {
        const int x = left + i / SRC_CHANNELS;
        const int entering = x + taps > 0 ? readSample(src, row, x + taps - 1, i % SRC_CHANNELS) : 0;
        const int leaving = x > 0 ? readSample(src, row, x - 1, i % SRC_CHANNELS) : 0;
        changes[i] = entering - leaving;
    }
}

// The source's coordinates count from the first window's left.
KERNEL void boxRow(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int taps, Divisor divisor) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local int changes[TILE_WIDTH];
    __local Sum totals[RUNS];
    // The sums that come from the previous tile, and those that go to the next.
    __local Sum carried[2][SRC_CHANNELS];
    const long row = rowOffset(src, tile.y);
    FOR_EACH_TASK(channel, SRC_CHANNELS, SRC_CHANNELS) {
        carried[0][channel] = 0;
    }

    // Tiles left of the image build up the first sum, and store nothing.
    int turn = 0;
    for (int left = -CEIL_DIV(taps - 1, TILE_PIXELS) * TILE_PIXELS; left * SRC_CHANNELS < dstLayout.samples;
         left += TILE_PIXELS, turn ^= 1) {
        tile = tileAt(dstBuffer, dstLayout, tile.staged, max(left, 0) * SRC_CHANNELS, tile.y);
        tile.rows = left < 0 ? 0 : 1;
        readChanges(src, row, left, taps, changes);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_TASK(run, RUNS, RUNS) {
            Sum total = 0;
            UNROLL for (int i = 0; i < RUN; ++i) {
                total += changes[startOf(run) + i * SRC_CHANNELS];
            }
            totals[run] = total;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_TASK(run, RUNS, RUNS) {
            const int channel = run % SRC_CHANNELS;
            Sum sum = carried[turn][channel];
            for (int before = channel; before < run; before += SRC_CHANNELS) {
                sum += totals[before];
            }
            UNROLL for (int i = 0; i < RUN; ++i) {
                const int x = startOf(run) + i * SRC_CHANNELS;
                sum += changes[x];
                stageBits(tile, x, 0, boxBits(sum, divisor));
            }
            if (run >= RUNS - SRC_CHANNELS) {
                carried[turn ^ 1][channel] = sum;
            }
        }
        storeTile(tile);
    }
}
