// The first and last kernels of a sliding median. Between them, median_sort.cl makes bins of any
// depth but 8U.

#define COLUMN_ROWS 1

#include "prelude.cl"
#include "source.cl"
#include "rank.cl"
#include "median_tiles.cl"

#define IS_RANKED (SRC_DEPTH != DEPTH_8U)

#if COUNT_BYTES == 1
typedef uchar Count;
#elif COUNT_BYTES == 2
typedef ushort Count;
#else
typedef uint Count;
#endif

INLINE int outputSide(Batch batch) {
    return (1 << batch.tileShift) - batch.side + 1;
}

// The x and y of a plane's first output, and its channel.
INLINE int3 originOf(Batch batch, int plane) {
    const int tile = (batch.firstPlane + plane) / batch.channels;
    return (int3)(tile % batch.tilesAcross * outputSide(batch), tile / batch.tilesAcross * outputSide(batch),
                  (batch.firstPlane + plane) % batch.channels);
}

// Writes entries, or for 8U bins, four for each work-item. The source's coordinates count from the
// first window's top left.
KERNEL void gatherPlanes(SOURCE_PARAMETERS(src), __global uchar* planes, Batch batch) {
    const Source src = SOURCE_AS(src, SRC_DEPTH, batch.channels, false);
    const int first = 4 * get_global_id(0);
    const int plane = first >> 2 * batch.tileShift;
    if (plane >= batch.planes) {
        return;
    }
    const int3 origin = originOf(batch, plane);
    const int2 place = (int2)(first, first >> batch.tileShift) & ((1 << batch.tileShift) - 1);
    const long row = rowOffset(src, origin.y + place.y);
    UNROLL for (int i = 0; i < 4; ++i) {
        const uint bits = readSample(src, row, origin.x + place.x + i, origin.z);
        if (IS_RANKED) {
            ((__global Entry*)planes)[first + i] = makeEntry(sampleKey(bits), place.x + i, place.y);
        } else {
            planes[first + i] = bits;
        }
    }
}

// The work-items' histograms are interleaved. Those who share a word are a warp apart, so that each
// of a warp has a bank to itself.
INLINE int firstCounter(void) {
    const int perWord = GROUP_SIZE % 4 == 0 ? 4 / COUNT_BYTES : 1;
    const int words = GROUP_SIZE / perWord;
    return get_local_id(0) % words * perWord + get_local_id(0) / words;
}

// The key of the window's entry that has `residue` others of the window before it.
INLINE int scanBin(__global const Entry* entry, int residue, int2 corner, uint side) {
    for (;; ++entry) {
        const uint2 offset = as_uint2(placeOf(*entry) - corner);
        if (max(offset.x, offset.y) < side && residue-- == 0) {
            return (int)(*entry >> 32);
        }
    }
}

// A work-item slides its window down one column of a plane.
KERNEL void slide(__global const uchar* bins, __global const Entry* entries, __global uchar* restrict pixels,
                  TargetLayout dst, Batch batch) {
    __local Count histograms[BINS * GROUP_SIZE];
    const int plane = get_global_id(0) / outputSide(batch);
    const int x = get_global_id(0) % outputSide(batch);
    const int3 origin = originOf(batch, plane);
    const int sample = (origin.x + x) * batch.channels + origin.z;
    if (plane >= batch.planes || sample >= dst.samples) {
        return;
    }
    __local Count* counts = histograms + firstCounter();
    for (int bin = 0; bin < BINS; ++bin) {
        counts[bin * GROUP_SIZE] = 0;
    }
    const int side = batch.side;
    const int first = plane << 2 * batch.tileShift;
    __global const uchar* column = bins + first + x;
    int median = 0;
    int residue = side * side / 2;  // The median's rank, less the samples in bins below its own.

    for (int y = 1 - side; y < min(outputSide(batch), dst.rows - origin.y); ++y) {
        __global const uchar* entering = column + ((y + side - 1) << batch.tileShift);
        if (y <= 0) {
            for (int i = 0; i < side; ++i) {
                ++counts[entering[i] * GROUP_SIZE];
            }
        } else {
            __global const uchar* leaving = column + ((y - 1) << batch.tileShift);
            for (int i = 0; i < side; ++i) {
                const int added = entering[i], removed = leaving[i];
                --counts[removed * GROUP_SIZE];
                ++counts[added * GROUP_SIZE];
                residue += (removed < median) - (added < median);
            }
        }
        if (y < 0) {
            continue;
        }
        while (residue < 0) {
            residue += counts[--median * GROUP_SIZE];
        }
        while (residue >= (int)counts[median * GROUP_SIZE]) {
            residue -= counts[median++ * GROUP_SIZE];
        }

        __global uchar* out = pixels + dst.offset + (origin.y + y) * dst.step;
        if (!IS_RANKED) {
            out[sample] = median;
            continue;
        }
        const int binStart = first + (median << 2 * batch.tileShift) / BINS;
        const uint bits = keyBits(scanBin(entries + binStart, residue, (int2)(x, y), side));
        if (SRC_DEPTH == DEPTH_32F) {
            ((__global uint*)out)[sample] = bits;
        } else {
            ((__global ushort*)out)[sample] = bits;
        }
    }
}
