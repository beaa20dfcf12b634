// Shares the pixels of a rectangle among a row of work-groups, 16 bytes of each channel at a time.
// The including program defines the type Tally, and `take`, which adds one sample to it.

#define RUN_QUADS (4 / SAMPLE_BYTES(SRC_DEPTH))
#define RUN_PIXELS (4 * RUN_QUADS)

// Adds to a 64-bit counter, with the atomics of 32 bits that every device has.
INLINE void addTo(__global ulong* counter, ulong amount) {
    volatile __global uint* halves = (volatile __global uint*)counter;
    const uint low = (uint)amount;
    const uint high = (uint)(amount >> 32) + (atomic_add(halves, low) > ~low);
    if (high != 0) {
        atomic_add(halves + 1, high);
    }
}

INLINE uint bitsInQuad(Quad quad, int sample) {
    const uint words[4] = {quad.x, quad.y, quad.z, quad.w};
    const int bytes = SAMPLE_BYTES(SRC_DEPTH);
    return words[sample * bytes / 4] >> (8 * sample * bytes & 31) & UINT_MAX >> (32 - 8 * bytes);
}

INLINE void takeRun(Tally* tally, Source src, int2 first) {
    __global const uchar* run =
        src.pixels + rowOffset(src, first.y) + bufferSample(src, first.x * SRC_CHANNELS) * SAMPLE_BYTES(SRC_DEPTH);
    Quad quads[SRC_CHANNELS * RUN_QUADS];
    UNROLL for (int part = 0; part < SRC_CHANNELS; ++part) {
        loadQuads(src, run + 16 * part, RUN_QUADS, quads + part * RUN_QUADS);
    }
    UNROLL for (int i = 0; i < SRC_CHANNELS * RUN_PIXELS; ++i) {
        take(tally, i % SRC_CHANNELS, bitsInQuad(quads[i / 4], i % 4), first + (int2)(i / SRC_CHANNELS, 0));
    }
}

// Past the image's edge, a coordinate counts if the pixel that it shows does.
INLINE bool isCounted(Axis whole, int start, int counted, int coordinate) {
    return (uint)(axisIndex(whole, start + coordinate) - start) < (uint)counted;
}

// Takes each pixel from `low` up to `high` that lies in the counted area, or reflects a pixel of
// it. `counted` is that area's size. All three count from its corner, and `frame` has the axes of
// the whole image.
INLINE void walk(Tally* tally, Source src, SourceLayout frame, int2 counted, int2 low, int2 high) {
    const int left = low.x & -RUN_PIXELS;
    const int runs = max(CEIL_DIV(high.x - left, RUN_PIXELS), 1);
    const int items = get_global_size(0);
    const int plainEnd = min(high.x, counted.x - (isCutFromWords(src) ? 4 : 0));
    int run = get_global_id(0) % runs;
    // The walk goes from the bottom up, so that the next pass finds the top of the image in the
    // device's cache.
    for (int y = high.y - 1 - (int)get_global_id(0) / runs; y >= low.y;) {
        const int x = left + run * RUN_PIXELS;
        if (y < counted.y && x >= low.x && x + RUN_PIXELS <= plainEnd) {
            takeRun(tally, src, (int2)(x, y));
        } else if (isCounted(frame.y, frame.startY, counted.y, y)) {
            const long row = rowOffset(src, y);
            ROLLED for (int own = max(x, low.x); own < min(x + RUN_PIXELS, high.x); ++own) {
                if (isCounted(frame.x, frame.startX, counted.x, own)) {
                    UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
                        take(tally, channel, readSample(src, row, own, channel), (int2)(own, y));
                    }
                }
            }
        }
        run += items % runs;
        y -= items / runs + (run >= runs);
        run -= run >= runs ? runs : 0;
    }
}
