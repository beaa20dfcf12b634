// Runs summaries.cl on a device.

#include "common/prelude.cl"
#include "common/divide.cl"
#include "common/plain.cl"

#define GLOBAL __global
#define LOCAL __local
#define IN_BATCHES _Pragma("unroll 4")
#define ITEM ((int)get_local_id(0))
#define waitForGroup() barrier(CLK_LOCAL_MEM_FENCE)
#define ratio(a, b) quotient((float4)(a), (float4)(b)).x
#define root(x) squareRoot((float4)(x)).s0

#include "statistics/counters.cl"
#include "statistics/wide.cl"
#include "statistics/summaries.cl"

// `strides` has the bytes from one row's output to the next's, and from one entry to the next.
KERNEL void summarise(PLAIN_PARAMETERS(counts), PLAIN_PARAMETERS(earlier), __global const float* edges,
                      PLAIN_PARAMETERS(dst), ulong2 strides, Settings settings) {
    __local ulong totals[GROUP_SIZE];
    __local Parting partings[GROUP_SIZE];
    const int y = get_group_id(0);
    const Row row = {PLAIN_ROW(const ulong, PLAIN(counts), y),
                     countsLayout.samples / 2,
                     SRC_DEPTH,
                     PLAIN_ROW(const ulong, PLAIN(earlier), y),
                     edges,
                     PLAIN(dst).pixels + y * strides.x,
                     strides.y,
                     totals,
                     partings,
                     settings};
    summariseRow(row, KIND);
}
