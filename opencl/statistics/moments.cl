// Finds extremes or sums. See Moments in src/filters/statistics/tallies.hpp.

#define COLUMN_ROWS 1
#define GLOBAL __global

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/plain.cl"
#include "statistics/counters.cl"

#define COUNTERS (SUMS ? 4 : 2)

typedef struct {
    ulong counters[SRC_CHANNELS][COUNTERS];
    Ruler rulers[SRC_CHANNELS];
} Tally;

INLINE void take(Tally* tally, int channel, uint bits, int2 pixel) {
    const Quad quad = (Quad)(bits, 0, 0, 0);
    const float value = quadFloats(quad, SRC_DEPTH).x;
    ulong* counters = tally->counters[channel];
    if (SRC_DEPTH == DEPTH_32F && isnan(value)) {
        return;
    }
#if SUMS
    if (SRC_DEPTH != DEPTH_32F || isFinite(tally->rulers[channel])) {
        const uint steps = SRC_DEPTH == DEPTH_32F ? stepsTo(tally->rulers[channel], value)
                                                  : quadIntegers(quad, SRC_DEPTH).x - lowestOf(SRC_DEPTH);
        const ulong square = (ulong)steps * steps;
        counters[SAMPLES] += 1;
        counters[STEPS] += steps;
        counters[SQUARES_LOW] += square & ((1 << HALF_SQUARE_BITS) - 1);
        counters[SQUARES_HIGH] += square >> HALF_SQUARE_BITS;
    }
#else
    counters[INVERTED_LOWEST] = max((uint)counters[INVERTED_LOWEST], ~keyOf(value));
    counters[HIGHEST] = max((uint)counters[HIGHEST], keyOf(value));
#endif
}

#include "statistics/walk.cl"

INLINE ulong merged(ulong a, ulong b) {
    return SUMS ? a + b : max(a, b);
}

KERNEL void moments(SOURCE_PARAMETERS(src), SourceLayout frame, PLAIN_PARAMETERS(extremes), PLAIN_PARAMETERS(dst),
                    int2 counted) {
    const Source src = SOURCE(src);
    __local ulong parts[SRC_CHANNELS * COUNTERS][GROUP_SIZE + 1];
    Tally tally = {{{0}}};
#if SUMS && SRC_DEPTH == DEPTH_32F
    UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
        // This copies field by field, since Rusticl 25 miscompiles a copy of the whole struct into
        // a private array.
        const Ruler ruler = rulerOf(PLAIN_ROW(const ulong, PLAIN(extremes), channel));
        tally.rulers[channel].lowest = ruler.lowest;
        tally.rulers[channel].highest = ruler.highest;
        tally.rulers[channel].stepsPerHalf = ruler.stepsPerHalf;
    }
#endif
    walk(&tally, src, frame, counted, (int2)0, counted);
    UNROLL for (int i = 0; i < SRC_CHANNELS * COUNTERS; ++i) {
        parts[i][get_local_id(0)] = tally.counters[i / COUNTERS][i % COUNTERS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(i, SRC_CHANNELS * COUNTERS, SRC_CHANNELS * COUNTERS) {
        ulong total = 0;
        for (int item = 0; item < GROUP_SIZE; ++item) {
            total = merged(total, parts[i][item]);
        }
        __global ulong* counter = PLAIN_ROW(ulong, PLAIN(dst), i / COUNTERS) + i % COUNTERS;
        if (SUMS) {
            addTo(counter, total);
        } else {
            atomic_max((volatile __global uint*)counter, (uint)total);
        }
    }
}
