// The kernels of a sliding median, in the order in which they run. For any depth but 8U,
// median_sort.cl makes the bins after the first kernel, and the last kernel turns bins back into
// samples.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/rank.cl"
#include "median/median_tiles.cl"

#define IS_RANKED (SRC_DEPTH != DEPTH_8U)
#define PER_WORD (4 / COUNT_BYTES)

INLINE int outputSide(Batch batch) {
    return (1 << batch.tileShift) - batch.side + 1;
}

// The x and y of a plane's first output, and its channel.
INLINE int3 originOf(Batch batch, int plane) {
    const int tile = (batch.firstPlane + plane) / batch.channels;
    return (int3)(tile % batch.tilesAcross * outputSide(batch), tile / batch.tilesAcross * outputSide(batch),
                  (batch.firstPlane + plane) % batch.channels);
}

// Copies the planes out of the image, as entries, or for 8U as bins. Each work-item writes four.
// The source's coordinates count from the first window's top left.
KERNEL void gatherPlanes(SOURCE_PARAMETERS(src), __global uchar* planes, Batch batch) {
    const Source src = {SOURCE_MEMBERS(src, SRC_DEPTH, batch.channels, false)};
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

// A work-item's counters are packed into every GROUP_SIZE-th word, which gives it a bank of local
// memory to itself.
INLINE int countOf(__local const uint* words, uint bin) {
    return words[bin / PER_WORD * GROUP_SIZE] >> (bin % PER_WORD * 8 * COUNT_BYTES) & (UINT_MAX >> (32 - 8 * COUNT_BYTES));
}

// Nothing races here. An atomic is faster because nothing waits for the old count.
INLINE void addCount(__local uint* words, uint bin, uint change) {
    atomic_add(words + bin / PER_WORD * GROUP_SIZE, change << (bin % PER_WORD * 8 * COUNT_BYTES));
}

// Adds a line of the window to the counts, or with a change of -1 takes it out. Returns how many of
// the line's samples lie in bins below the median's.
INLINE int countLine(__local uint* counts, __global const uchar* line, int side, int median, int change) {
    int below = 0;
    int first = 0;
    // The compiler does not move a load past an atomic, so several loads are made first.
    for (; first + AHEAD <= side; first += AHEAD) {
        int bins[AHEAD];
        UNROLL for (int i = 0; i < AHEAD; ++i) {
            bins[i] = line[first + i];
        }
        UNROLL for (int i = 0; i < AHEAD; ++i) {
            addCount(counts, bins[i], change);
            below += bins[i] < median;
        }
    }
    for (; first < side; ++first) {
        addCount(counts, line[first], change);
        below += line[first] < median;
    }
    return below;
}

// A work-item slides its window down one column of a plane. It writes 8U samples, and for other
// depths each median's bin and residue.
KERNEL void slide(__global const uchar* restrict bins, __global ushort2* restrict found,
                  __global uchar* restrict pixels, TargetLayout dst, Batch batch) {
    __local uint histograms[BINS / PER_WORD * GROUP_SIZE];
    const int plane = get_global_id(0) / outputSide(batch);
    const int x = get_global_id(0) % outputSide(batch);
    const int3 origin = originOf(batch, plane);
    const int sample = (origin.x + x) * batch.channels + origin.z;
    if (plane >= batch.planes || sample >= dst.samples) {
        return;
    }
    __local uint* counts = histograms + get_local_id(0);
    for (int word = 0; word < BINS / PER_WORD; ++word) {
        counts[word * GROUP_SIZE] = 0;
    }
    const int side = batch.side;
    const int top = (plane << 2 * batch.tileShift) + x;
    int median = 0;
    int residue = side * side / 2;  // The median's rank, less the samples in bins below its own.

    for (int y = 1 - side; y < min(outputSide(batch), dst.rows - origin.y); ++y) {
        residue -= countLine(counts, bins + top + ((y + side - 1) << batch.tileShift), side, median, 1);
        if (y < 0) {
            continue;
        }
        while (residue < 0) {
            residue += countOf(counts, --median);
        }
        while (residue >= countOf(counts, median)) {
            residue -= countOf(counts, median++);
        }
        if (IS_RANKED) {
            found[top + (y << batch.tileShift)] = (ushort2)(median, residue);
        } else {
            pixels[dst.offset + (origin.y + y) * dst.step + sample] = median;
        }
        residue += countLine(counts, bins + top + (y << batch.tileShift), side, median, -1);
    }
}

// A work-item scans one median's bin. The median is the entry inside the window that has `residue`
// such entries before it.
KERNEL void scanBins(__global const Entry* restrict entries, __global const ushort2* restrict found,
                     __global uchar* restrict pixels, TargetLayout dst, Batch batch) {
    const int index = get_global_id(0);
    const int plane = index >> 2 * batch.tileShift;
    const int2 place = (int2)(index, index >> batch.tileShift) & ((1 << batch.tileShift) - 1);
    const int3 origin = originOf(batch, plane);
    const int sample = (origin.x + place.x) * batch.channels + origin.z;
    if (plane >= batch.planes || max(place.x, place.y) >= outputSide(batch) || sample >= dst.samples ||
        origin.y + place.y >= dst.rows) {
        return;
    }
    __global const Entry* entry = entries + ((long)(plane * BINS + found[index].x) << 2 * batch.tileShift) / BINS;
    for (int residue = found[index].y;; ++entry) {
        const uint2 offset = as_uint2(placeOf(*entry) - place);
        if (max(offset.x, offset.y) < batch.side && residue-- == 0) {
            break;
        }
    }
    __global uchar* out = pixels + dst.offset + (origin.y + place.y) * dst.step;
    const uint bits = keyBits((int)(*entry >> 32));
    if (SRC_DEPTH == DEPTH_32F) {
        ((__global uint*)out)[sample] = bits;
    } else {
        ((__global ushort*)out)[sample] = bits;
    }
}
