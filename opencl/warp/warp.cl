// See Warp and Sampler in src/filters/warp. A work-item owns one pixel in each of ITEM_ROWS rows.

#define COLUMN_ROWS 1

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/divide.cl"
#include "common/plain.cl"
#include "warp/positions.cl"

#define TILE_PIXELS (TILE_WIDTH / SRC_CHANNELS)
#define ITEMS_DOWN (TILE_ROWS / ITEM_ROWS)
#define LEAD ((TAPS - 1) / 2)
#define BYTES SAMPLE_BYTES(SRC_DEPTH)
#define ROW_WORDS CEIL_DIV(TAPS * SRC_CHANNELS * BYTES, 4)

// Unrolling the rows of a large window would only make the program slow to build.
#if TAPS > 2
#define FOR_EACH_TAP_ROW(row) ROLLED for (int row = 0; row < TAPS; ++row)
#else
#define FOR_EACH_TAP_ROW(row) UNROLL for (int row = 0; row < TAPS; ++row)
#endif

// One row of a window is kept as 32-bit words, packed as it is in memory.
INLINE uint bitsOfTap(const uint* words, int tap, int channel) {
    const int byte = (tap * SRC_CHANNELS + channel) * BYTES;
    return words[byte / 4] >> 8 * (byte % 4) & UINT_MAX >> (32 - 8 * BYTES);
}

INLINE float valueOfTap(const uint* words, int tap, int channel) {
    return quadFloats((Quad)(bitsOfTap(words, tap, channel), 0, 0, 0), SRC_DEPTH).x;
}

INLINE void loadRow(__global const uchar* first, uint* words) {
    const int skew = BYTES < 4 ? (int)((size_t)first & 3) : 0;
    __global const uint* whole = (__global const uint*)(first - skew);
    UNROLL for (int i = 0; i < ROW_WORDS; ++i) {
        const bool needsNext = BYTES < 4 && 4 * i + BYTES < TAPS * SRC_CHANNELS * BYTES;
        words[i] = straddle(whole[i], needsNext ? whole[i + 1] : 0, skew);
    }
}

// `whole` is an axis of the whole image, and `buffer` is the part of it that the source holds.
INLINE int placeInBuffer(Source src, Axis whole, Axis buffer, int coordinate) {
    if (src.layout.zeroOutside && !axisHolds(whole, coordinate)) {
        return BLANK;
    }
    return clamp(axisIndex(whole, coordinate) - buffer.origin, 0, buffer.count - 1);
}

INLINE void gatherRow(Source src, SourceLayout frame, int2 first, uint* words) {
    const uint blank[4] = {src.blank.x, src.blank.y, src.blank.z, src.blank.w};
    const int row = placeInBuffer(src, frame.y, src.layout.y, first.y);
    UNROLL for (int i = 0; i < ROW_WORDS; ++i) {
        words[i] = 0;
    }
    UNROLL for (int tap = 0; tap < TAPS; ++tap) {
        const int column = placeInBuffer(src, frame.x, src.layout.x, first.x + tap);
        __global const uchar* pixel = src.pixels + max(row, 0) * src.layout.step + max(column, 0) * SRC_CHANNELS * BYTES;
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
            const int byte = (tap * SRC_CHANNELS + channel) * BYTES;
            const uint bits = loadSample(pixel + channel * BYTES, SRC_DEPTH);
            words[byte / 4] |= (row == BLANK || column == BLANK ? blank[channel] : bits) << 8 * (byte % 4);
        }
    }
}

INLINE float between(float a, float b, float share) {
    return SRC_DEPTH == DEPTH_32F && share == 0 ? a : fma(share, b - a, a);
}

INLINE float weighed(float weight, float value, float sum) {
    return SRC_DEPTH == DEPTH_32F && weight == 0 ? sum : fma(weight, value, sum);
}

// Gives the bits of each channel. `isInside` is a constant, and says that whole words can be
// loaded.
INLINE void sampleWindow(Source src, SourceLayout frame, __global const float* weights, Position position, bool isInside,
                   uint* bits) {
    const int2 first = position.pixel - LEAD;
    __global const uchar* corner = src.pixels + (isInside ? (first.y - src.layout.y.origin) * src.layout.step +
                                                                (first.x - src.layout.x.origin) * SRC_CHANNELS * BYTES
                                                          : 0);
    float sums[SRC_CHANNELS] = {0};
    FOR_EACH_TAP_ROW(row) {
        uint words[ROW_WORDS];
        if (isInside) {
            loadRow(corner + row * src.layout.step, words);
        } else {
            gatherRow(src, frame, first + (int2)(0, row), words);
        }
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
#if TAPS == 1
            bits[channel] = bitsOfTap(words, 0, channel);
#elif TAPS == 2
            const float2 shares = convert_float2(position.step) * (1.0f / STEPS);
            const float across = between(valueOfTap(words, 0, channel), valueOfTap(words, 1, channel), shares.x);
            sums[channel] = row == 0 ? across : between(sums[channel], across, shares.y);
#else
            float across = 0;
            UNROLL for (int tap = 0; tap < TAPS; ++tap) {
                across = weighed(weights[position.step.x * TAPS + tap], valueOfTap(words, tap, channel), across);
            }
            sums[channel] = weighed(weights[position.step.y * TAPS + row], across, sums[channel]);
#endif
        }
    }
    UNROLL for (int channel = 0; TAPS > 1 && channel < SRC_CHANNELS; ++channel) {
        bits[channel] = sampleBits(sums[channel], DST_DEPTH);
    }
}

// The last word that is loaded may hold up to 7 bytes past the window.
INLINE bool liesInside(Source src, Position position) {
    const int2 first = position.pixel - LEAD - (int2)(src.layout.x.origin, src.layout.y.origin);
    const int spare = BYTES < 4 ? CEIL_DIV(7, SRC_CHANNELS * BYTES) : 0;
    return (uint)first.x < (uint)max(src.layout.x.count - TAPS - spare + 1, 0) &&
           (uint)first.y < (uint)max(src.layout.y.count - TAPS + 1, 0);
}

INLINE void sampleNearEdge(Source src, SourceLayout frame, __global const float* weights, Position position, Plain old,
                           int2 pixel, uint* bits) {
    const int2 whole = (int2)(frame.x.count, frame.y.count);
    if (TRANSPARENT && (any(position.pixel < 0) || any(position.pixel >= whole))) {
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
            bits[channel] = loadSample(PLAIN_ROW(const uchar, old, pixel.y) + (pixel.x * SRC_CHANNELS + channel) * BYTES, SRC_DEPTH);
        }
    } else if (src.layout.zeroOutside && (any(position.pixel - LEAD <= -TAPS) || any(position.pixel - LEAD >= whole))) {
        const uint blank[4] = {src.blank.x, src.blank.y, src.blank.z, src.blank.w};
        UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
            bits[channel] = sampleBits(quadFloats((Quad)(blank[channel], 0, 0, 0), SRC_DEPTH).x, DST_DEPTH);
        }
    } else {
        sampleWindow(src, frame, weights, position, false, bits);
    }
}

// With a matrix, `start` is where the output starts in the matrix's block. With relative maps, it
// is where the output starts in the whole image. Work-items take the tile in upright bands of
// BAND_PIXELS.
KERNEL void warp(SOURCE_PARAMETERS(src), SourceLayout frame, PLAIN_PARAMETERS(first), PLAIN_PARAMETERS(second),
                 PLAIN_PARAMETERS(old), __global const float* weights, TARGET_PARAMETERS(dst), BlockMatrix matrix,
                 int2 start, uint4 blank) {
    Source src = SOURCE(src);
    src.blank = blank;
    DECLARE_TILE(tile, dst);
    const int2 last = (int2)(dstLayout.samples / SRC_CHANNELS, dstLayout.rows) - 1;

    FOR_EACH_TASK(task, TILE_PIXELS * TILE_ROWS / ITEM_ROWS, TILE_PIXELS * TILE_ROWS / ITEM_ROWS) {
        const uint line = (uint)task / BAND_PIXELS;
        const uint band = BAND_PIXELS < TILE_PIXELS ? line / ITEMS_DOWN : 0;
        const int2 inTile = (int2)(band * BAND_PIXELS + (uint)task % BAND_PIXELS, (line - band * ITEMS_DOWN) * ITEM_ROWS);
        const int2 top = (int2)(get_group_id(0) * TILE_PIXELS, tile.y) + inTile;
#define POSITION(row) positionAt(&matrix, PLAIN(first), PLAIN(second), start, top, row, last)
        Position positions[ITEM_ROWS];
        bool areInside = true;
        UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
            positions[row] = POSITION(row);
            areInside &= liesInside(src, positions[row]);
        }
        uint bits[ITEM_ROWS][SRC_CHANNELS];
        if (areInside) {
            // With no condition between them, the loads of all the rows are in flight at once.
            UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
                sampleWindow(src, frame, weights, positions[row], true, bits[row]);
            }
            UNROLL for (int i = 0; i < ITEM_ROWS * SRC_CHANNELS; ++i) {
                stageBits(tile, inTile.x * SRC_CHANNELS + i % SRC_CHANNELS, inTile.y + i / SRC_CHANNELS, bits[i / SRC_CHANNELS][i % SRC_CHANNELS]);
            }
            continue;
        }
        ROLLED for (int row = 0; row < ITEM_ROWS; ++row) {
            sampleNearEdge(src, frame, weights, POSITION(row), PLAIN(old), min(top + (int2)(0, row), last), bits[0]);
            UNROLL for (int channel = 0; channel < SRC_CHANNELS; ++channel) {
                stageBits(tile, inTile.x * SRC_CHANNELS + channel, inTile.y + row, bits[0][channel]);
            }
        }
    }
    storeTile(tile);
}
