// Deals the pixels of a rectangle out to a row of work-groups. Most go in runs of 16 bytes of each
// channel, and those that are left over go one at a time.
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

// The place that lies `steps` further on in a grid of this width, whose rows go from the bottom up.
// Going upwards leaves the top of the image in the device's cache for the next pass.
INLINE int2 placeAfter(int2 place, int steps, int width) {
    const int x = place.x + steps % width;
    return (int2)(x < width ? x : x - width, place.y - steps / width - (x >= width));
}

// Deals the places of a grid out to the work-items. The grid may be empty.
#define FOR_EACH_PLACE(place, size)                                                               \
    if ((size).x > 0 && (size).y > 0)                                                             \
        ROLLED for (int2 place = placeAfter((int2)(0, (size).y - 1), get_global_id(0), (size).x); \
                    place.y >= 0; place = placeAfter(place, get_global_size(0), (size).x))

INLINE void takePixel(Tally* tally, Source src, SourceLayout frame, int2 counted, int2 pixel) {
    if (isCounted(frame.x, frame.startX, counted.x, pixel.x) && isCounted(frame.y, frame.startY, counted.y, pixel.y)) {
        const long row = rowOffset(src, pixel.y);
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
            take(tally, channel, readSample(src, row, pixel.x, channel), pixel);
        }
    }
}

// Takes each pixel from `low` up to `high` that lies in the counted area, or reflects a pixel of
// it. `counted` is that area's size. All three count from its corner, and `frame` has the axes of
// the whole image.
INLINE void walk(Tally* tally, Source src, SourceLayout frame, int2 counted, int2 low, int2 high) {
    const int left = CEIL_DIV(low.x, RUN_PIXELS) * RUN_PIXELS;
    // A run's last load may reach 4 bytes past it, so it must end that far short of the edge.
    const int2 plainEnd = min(high, counted - (int2)(isCutFromWords(src) ? 4 : 0, 0));
    // This is the size of the grid of whole runs, as `beside` and `below` are of grids of pixels.
    const int2 runs = max((int2)((plainEnd.x - left) / RUN_PIXELS, plainEnd.y - low.y), (int2)0);
    FOR_EACH_PLACE(run, runs) {
        takeRun(tally, src, (int2)(left + run.x * RUN_PIXELS, low.y + run.y));
    }

    // The pixels left and right of the runs, and then the rows below them, are dealt out one by one.
    // A work-item that took the whole end of a row would wait for one load after another.
    const int runsWidth = runs.x * RUN_PIXELS;
    const int2 beside = (int2)(high.x - low.x - runsWidth, runs.y);
    FOR_EACH_PLACE(place, beside) {
        // Places from `left` on skip over the runs.
        takePixel(tally, src, frame, counted, low + place + (int2)(low.x + place.x < left ? 0 : runsWidth, 0));
    }
    const int2 below = high - low - (int2)(0, runs.y);
    FOR_EACH_PLACE(place, below) {
        takePixel(tally, src, frame, counted, low + place + (int2)(0, runs.y));
    }
}
