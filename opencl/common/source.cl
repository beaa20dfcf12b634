// Reads an image at any coordinate and any alignment. Borders are applied here and nowhere else.
// A work-item reads a column at a time. The including program defines its height, COLUMN_ROWS.

#ifdef HAS_BEFORE
#include "common/joint.cl"
#endif

// These two layouts must match those in src/core/border.hpp and src/ocl/launch.cpp.
typedef struct {
    int origin, count, period, mirror;
} Axis;

typedef struct {
    long offset, step;
    Axis x, y;
    int startX, startY;  // The whole-image pixel that the kernel calls (0, 0).
    int zeroOutside, periodic;
} SourceLayout;

typedef struct {
    __global const uchar* pixels;
    SourceLayout layout;
    int depth, channels;
    bool aligned;  // Whatever the kernel reads from a row is aligned: see loadQuads.
    uint4 blank;   // The bits of each channel of a pixel beyond a constant border.
#ifdef HAS_BEFORE
    JointParameters parameters;
#endif
} Source;

#define SOURCE_BUFFER(name) __global const uchar* restrict name##Buffer, SourceLayout name##Layout
#define SOURCE_MEMBERS(name, depth, channels, aligned) \
    name##Buffer + name##Layout.offset, name##Layout, depth, channels, aligned, (uint4)0

#ifdef HAS_BEFORE
#define SOURCE_PARAMETERS(name) SOURCE_BUFFER(name), JointParameters name##Parameters
#define SOURCE(name) {SOURCE_MEMBERS(name, SRC_DEPTH, SRC_CHANNELS, false), name##Parameters}
#else
#define SOURCE_PARAMETERS SOURCE_BUFFER
#define SOURCE(name) {SOURCE_MEMBERS(name, SRC_DEPTH, SRC_CHANNELS, SRC_ALIGNED)}
#endif

INLINE bool axisHolds(Axis axis, int coordinate) {
    return (uint)(coordinate - axis.origin) < (uint)axis.count;
}

// The buffer index that a whole-image coordinate shows. Always inside the buffer.
INLINE int axisIndex(Axis axis, int coordinate) {
    if (axis.period > 0 && !axisHolds(axis, coordinate)) {
        const int remainder = coordinate % axis.period;
        const int phase = remainder < 0 ? remainder + axis.period : remainder;
        coordinate = min(phase, axis.mirror - phase);
    }
    return clamp(coordinate - axis.origin, 0, axis.count - 1);
}

// `locate` works like axisIndex, but gives BLANK beyond a constant border.
#define BLANK (-1)
INLINE int locate(Source src, Axis axis, int coordinate) {
    return src.layout.zeroOutside && !axisHolds(axis, coordinate) ? BLANK : axisIndex(axis, coordinate);
}

// Where the kernel's row `y` starts, in bytes from the first pixel, or BLANK.
INLINE long rowOffset(Source src, int y) {
    const int row = locate(src, src.layout.y, src.layout.startY + y);
    return row == BLANK ? BLANK : row * src.layout.step;
}

// Lists the offsets of `count` rows, so that reading them needs no border arithmetic. The whole
// group calls this, and then a barrier.
INLINE void locateRows(Source src, int y, int count, __local long* rows) {
    FOR_EACH_TASK(i, count, count) {
        rows[i] = rowOffset(src, y + i);
    }
}

// Where the kernel's sample `x` lies in a row of the buffer.
INLINE int bufferSample(Source src, int x) {
    return x + (src.layout.startX - src.layout.x.origin) * src.channels;
}

// How many samples `x` lies past a quad boundary, in a source whose rows are all aligned alike.
INLINE int quadSkew(Source src, int x) {
    const int first = (int)((size_t)src.pixels & 15) / SAMPLE_BYTES(src.depth);
    return src.aligned ? (first + bufferSample(src, x)) & 3 : 0;
}

INLINE uint loadSample(__global const uchar* at, int depth) {
    return depth == DEPTH_8U ? *at : depth >= DEPTH_32S ? *(__global const uint*)at : *(__global const ushort*)at;
}

// The bits of one channel of the kernel's pixel `x`, in the row at this offset. Beyond a constant
// border it gives zero.
INLINE uint readSample(Source src, long row, int x, int channel) {
    const int column = locate(src, src.layout.x, src.layout.startX + x);
    const int byte = (column * src.channels + channel) * SAMPLE_BYTES(src.depth);
    return row == BLANK || column == BLANK ? 0 : loadSample(src.pixels + row + byte, src.depth);
}

// Whether samples must be cut out of aligned 32-bit words. The last word that is loaded then holds
// up to 4 bytes past them.
INLINE bool isCutFromWords(Source src) {
    return !src.aligned && src.depth != DEPTH_32F;
}

// Loads `count` neighbouring quads, at most 4, into every COLUMN_ROWS-th element of `quads`. If the
// source is aligned, `at` must be a multiple of the largest power of two, up to 16, that divides
// their size in bytes.
INLINE void loadQuads(Source src, __global const uchar* at, int count, Quad* quads) {
    const int quadWords = SAMPLE_BYTES(src.depth);
    const int wordCount = count * quadWords;
    uint words[16];
    if (src.aligned && wordCount % 4 == 0) {
        UNROLL for (int i = 0; i < wordCount; i += 4) {
            const uint4 four = ((__global const uint4*)at)[i / 4];
            words[i] = four.x, words[i + 1] = four.y, words[i + 2] = four.z, words[i + 3] = four.w;
        }
    } else if (src.aligned && wordCount % 2 == 0) {
        UNROLL for (int i = 0; i < wordCount; i += 2) {
            const uint2 two = ((__global const uint2*)at)[i / 2];
            words[i] = two.x, words[i + 1] = two.y;
        }
    } else {
        const int skew = isCutFromWords(src) ? (int)((size_t)at & 3) : 0;
        __global const uint* whole = (__global const uint*)(at - skew);
        UNROLL for (int i = 0; i < wordCount; ++i) {
            words[i] = isCutFromWords(src) ? straddle(whole[i], whole[i + 1], skew) : whole[i];
        }
    }
    UNROLL for (int i = 0; i < count; ++i) {
        const uint* first = words + i * quadWords;
        quads[i * COLUMN_ROWS] = quadWords == 1   ? (Quad)(first[0], 0, 0, 0)
                                 : quadWords == 2 ? (Quad)(first[0], first[1], 0, 0)
                                                  : (Quad)(first[0], first[1], first[2], first[3]);
    }
}

// Drops a quad's first sample, and appends one.
INLINE Quad shiftIn(Quad quad, uint bits, int depth) {
    if (depth == DEPTH_32F) {
        return (Quad)(quad.yzw, bits);
    }
    return depth == DEPTH_8U ? (Quad)(straddle(quad.x, bits, 1), 0, 0, 0)
                             : (Quad)(straddle(quad.x, quad.y, 2), straddle(quad.y, bits, 2), 0, 0);
}

INLINE bool hasBlankRows(__local const long* rows) {
    return (rows[0] | rows[COLUMN_ROWS - 1]) < 0;
}

// Reads one of the few columns that meet an edge. It takes a sample at a time, because an unrolled
// loop would raise the register count of the whole kernel.
INLINE void gatherColumn(Source src, int x, __local const long* rows, Quad* quads) {
    UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
        quads[i] = 0;
    }
    // Without volatile, the compiler would hold every offset in registers throughout the loop.
    volatile __local const long* reread = rows;
    const int first = x + src.layout.startX * src.channels;
    ROLLED for (int sample = first; sample < first + 4; ++sample) {
        const int pixel = (sample < 0 ? sample - src.channels + 1 : sample) / src.channels;
        const int column = locate(src, src.layout.x, pixel);
        const int channel = sample - pixel * src.channels;
        const int index = max(column, 0) * src.channels + channel;
        __global const uchar* top = src.pixels + index * SAMPLE_BYTES(src.depth);
        uint bits[COLUMN_ROWS];
        if (column != BLANK && !hasBlankRows(rows)) {
            // With no condition on them, these loads are all in flight at once.
            UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
                bits[i] = loadSample(top + reread[i], src.depth);
            }
        } else {
            const uint2 pair = channel < 2 ? src.blank.lo : src.blank.hi;
            const uint blank = channel % 2 == 0 ? pair.x : pair.y;
            UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
                const long row = reread[i];
                bits[i] = row == BLANK || column == BLANK ? blank : loadSample(top + row, src.depth);
            }
        }
        UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
            quads[i] = shiftIn(quads[i], bits[i], src.depth);
        }
    }
}

// Which tile this group takes, if those at the left and right edges come first. They gather columns
// and so are slower. Where tiles take long, the launch would otherwise end waiting for them.
INLINE int2 edgesFirst(void) {
    const uint across = get_num_groups(0);
    const uint edgeTiles = 2 * get_num_groups(1);
    const uint index = get_group_id(1) * across + get_group_id(0);
    if (across <= 2) {
        return (int2)(get_group_id(0), get_group_id(1));
    }
    const uint inner = index - edgeTiles;
    return index < edgeTiles ? (int2)(index % 2 * (across - 1), index / 2)
                             : (int2)(1 + inner % (across - 2), inner / (across - 2));
}

// Reads `count` neighbouring columns of quads, from sample `x` on. They are stored one after the
// other in `quads`.
INLINE void readColumns(Source src, int x, int count, __local const long* rows, Quad* quads) {
    const int sample = bufferSample(src, x);
    const int end = sample + 4 * count + (isCutFromWords(src) ? 4 : 0);
    if (hasBlankRows(rows) || sample < 0 || end > src.layout.x.count * src.channels) {
        UNROLL for (int i = 0; i < count; ++i) {
            gatherColumn(src, x + 4 * i, rows, quads + i * COLUMN_ROWS);
        }
        return;
    }
    __global const uchar* top = src.pixels + (uint)(sample * SAMPLE_BYTES(src.depth));
    UNROLL for (int i = 0; i < COLUMN_ROWS; ++i) {
        loadQuads(src, top + rows[i], count, quads + i);
    }
}

// A kernel that reads only through readColumn can have a joint before it: see pipeline/before.cl.
INLINE void readColumn(Source src, int x, __local const long* rows, Quad* quads);

#ifndef HAS_BEFORE
INLINE void readColumn(Source src, int x, __local const long* rows, Quad* quads) {
    readColumns(src, x, 1, rows, quads);
}
#endif
