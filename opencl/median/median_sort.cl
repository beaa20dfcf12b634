// A bitonic sort of each plane's entries, in the form where every comparison goes the same way: the
// first step of a merge compares with the mirror image.

#include "common/prelude.cl"
#include "median/median_tiles.cl"

// The two places of the n-th comparison, at this stride of merging runs of this length.
INLINE int2 pairOf(int n, int run, int stride) {
    const int low = 2 * n - (n & (stride - 1));
    return (int2)(low, 2 * stride == run ? low ^ (run - 1) : low + stride);
}

#define EXCHANGE(entries, pair)                                   \
    do {                                                          \
        const Entry a = (entries)[(pair).x], b = (entries)[(pair).y]; \
        (entries)[(pair).x] = min(a, b);                          \
        (entries)[(pair).y] = max(a, b);                          \
    } while (false)

KERNEL void exchangeFar(__global Entry* entries, int run, int stride, int count) {
    if (get_global_id(0) < count) {
        const int2 pair = pairOf(get_global_id(0), run, stride);
        EXCHANGE(entries, pair);
    }
}

// Finishes the merges into runs of `lastRun`. If a run is one block, it sorts that block from the
// start. After the last merge it also gives each pixel its bin.
KERNEL void exchangeNear(__global Entry* entries, __global uchar* bins, int lastRun, Batch batch) {
    __local Entry block[BLOCK];
    const int first = get_group_id(0) * BLOCK;
    FOR_EACH_TASK(i, BLOCK, BLOCK) {
        block[i] = entries[first + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = lastRun == BLOCK ? 2 : lastRun; run <= lastRun; run *= 2) {
        for (int stride = min(run, BLOCK) / 2; stride > 0; stride /= 2) {
            for (int n = get_local_id(0); n < BLOCK / 2; n += GROUP_SIZE) {
                const int2 pair = pairOf(n, run, stride);
                EXCHANGE(block, pair);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    const int planeSize = 1 << 2 * batch.tileShift;
    FOR_EACH_TASK(i, BLOCK, BLOCK) {
        entries[first + i] = block[i];
        if (lastRun == planeSize) {
            const int rank = (first + i) & (planeSize - 1);
            const int2 place = placeOf(block[i]);
            bins[first + i - rank + (place.y << batch.tileShift) + place.x] = rank * BINS >> 2 * batch.tileShift;
        }
    }
}
