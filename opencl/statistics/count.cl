// Counts samples by bin. See Counts in src/filters/statistics/tallies.hpp.
//
// A row of work-groups takes one cell. Each group counts in local memory, and adds that to the
// table at the end. With few bins it has COPIES of each, so that neighbouring work-items never wait
// for each other, even on a flat image. With many bins, it keeps those that it meets first, as a
// cache would.

#define COLUMN_ROWS 1
#define GLOBAL __global

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/plain.cl"
#include "statistics/counters.cl"

#define VALUES 0
#define HIGH_BITS 1
#define LOW_BITS 2

#define NO_BIN UINT_MAX

typedef struct {
    __local uint* counts;
    __local uint* owners;  // Which bin each slot of the cache counts.
    Plain table;           // This starts at the cell's first row.
    Plain second;
    __global const float* edges;
    float binsPerUnit;
    uint bins;
} Tally;

INLINE uint binBetweenEdges(Tally* tally, float value) {
    __global const float* edges = tally->edges;
    const uint guess = min(convert_uint_sat((value - edges[0]) * tally->binsPerUnit), tally->bins - 1);
    if (value >= edges[guess] && value < edges[guess + 1]) {
        return guess;
    }
    if (!(value >= edges[0] && value < edges[tally->bins])) {
        return NO_BIN;
    }
    uint bin = 0;
    for (uint end = tally->bins; end - bin > 1;) {
        const uint middle = (bin + end) / 2;
        end = value < edges[middle] ? middle : end;
        bin = value < edges[middle] ? bin : middle;
    }
    return bin;
}

INLINE uint binOf(Tally* tally, int channel, uint bits) {
    const uint key = keyOf(as_float(bits));
    switch (BINNING) {
    case VALUES:
        return SRC_DEPTH == DEPTH_16S ? bits ^ 0x8000 : bits;
    case HIGH_BITS:
        return isnan(as_float(bits)) ? NO_BIN : key >> 16;
    case LOW_BITS:
        return isnan(as_float(bits)) || key >> 16 != *PLAIN_ROW(const uint, tally->second, channel) ? NO_BIN
                                                                                                   : key & 0xffff;
    default:
        return binBetweenEdges(tally, quadFloats((Quad)(bits, 0, 0, 0), SRC_DEPTH).x);
    }
}

INLINE void addToBin(Tally* tally, uint channelAndBin, uint amount);

INLINE void take(Tally* tally, int channel, uint bits, int2 pixel) {
    const uint bin = binOf(tally, channel, bits);
    if (bin == NO_BIN) {
        return;
    }
    if (MASKED && PLAIN_ROW(const uchar, tally->second, pixel.y)[pixel.x] == 0) {
        return;
    }
    const uint own = bin * SRC_CHANNELS + channel;
    if (COPIES > 0) {
        atomic_inc(tally->counts + own * COPIES + (get_local_id(0) & (COPIES - 1)));
        return;
    }
    const uint owner = atomic_cmpxchg(tally->owners + own % SLOTS, NO_BIN, own);
    if (owner == NO_BIN || owner == own) {
        atomic_inc(tally->counts + own % SLOTS);
    } else {
        addToBin(tally, own, 1);
    }
}

#include "statistics/walk.cl"

INLINE void addToBin(Tally* tally, uint channelAndBin, uint amount) {
    addTo(PLAIN_ROW(ulong, tally->table, channelAndBin % SRC_CHANNELS) + channelAndBin / SRC_CHANNELS, amount);
}

// The source's coordinates count from the counted area's corner. `counted` is the size of that
// area, and `walked` also includes its reflections past the image's edge.
KERNEL void count(SOURCE_PARAMETERS(src), SourceLayout frame, PLAIN_PARAMETERS(second), PLAIN_PARAMETERS(dst),
                  int2 counted, int2 walked, int2 cellSize, int4 cells, __global const float* edges,
                  float binsPerUnit) {
    const Source src = SOURCE(src);
    __local uint counts[COPIES > 0 ? SLOTS * COPIES : SLOTS];
    __local uint owners[COPIES > 0 ? 1 : SLOTS];
    // cells.xy is the first cell to walk, cells.z is how many are walked across, and cells.w is how
    // many the grid has across.
    const int2 cell = cells.xy + (int2)((int)get_group_id(1) % cells.z, (int)get_group_id(1) / cells.z);
    Tally tally = {counts, owners, PLAIN(dst), PLAIN(second), edges, binsPerUnit, dstLayout.samples / 2};
    tally.table.pixels += (cell.y * cells.w + cell.x) * SRC_CHANNELS * tally.table.step;

    for (int i = get_local_id(0); i < SLOTS * max(COPIES, 1); i += GROUP_SIZE) {
        counts[i] = 0;
        if (COPIES == 0) {
            owners[i] = NO_BIN;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int2 corner = cell * cellSize - (int2)(frame.startX, frame.startY);
    walk(&tally, src, frame, counted, max(corner, (int2)0), min(corner + cellSize, walked));
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int slot = get_local_id(0); slot < SLOTS; slot += GROUP_SIZE) {
        uint sum = COPIES > 0 ? 0 : counts[slot];
        UNROLL for (int copy = 0; copy < COPIES; ++copy) {
            // Each work-item starts at another copy, and so in another bank of local memory.
            sum += counts[slot * COPIES + ((slot ^ copy) & (COPIES - 1))];
        }
        if (sum > 0) {
            addToBin(&tally, COPIES > 0 ? slot : owners[slot], sum);
        }
    }
}
