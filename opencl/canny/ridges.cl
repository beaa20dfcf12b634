// See Ridges in src/filters/canny/canny.hpp. A work-item finds the gradients of 4 pixels in each
// row of the window, which is the tile with a quad on either side and a row above and below.
//
// With FROM_PIXELS, both sources are the same gray image, and the kernel takes its 3x3 derivatives
// itself.

#define WINDOW_ROWS (TILE_ROWS + 2)
#define COLUMN_ROWS (WINDOW_ROWS + 2 * FROM_PIXELS)

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

#define WINDOW_QUADS (TILE_WIDTH / 4 + 2)
#define WEAK_EDGE 1
#define STRONG_EDGE 255

// Which two neighbours lie along the gradient.
#define ACROSS 0
#define DOWN 1
#define FALLING 2
#define RISING 3

typedef struct {
    int low, high;
} Limits;

INLINE int4 channelOf(const Quad* quads, int channel) {
    int samples[4 * SRC_CHANNELS];
    UNROLL for (int i = 0; i < SRC_CHANNELS; ++i) {
        const int4 four = quadIntegers(quads[i * COLUMN_ROWS], DEPTH_16S);
        samples[4 * i] = four.x, samples[4 * i + 1] = four.y, samples[4 * i + 2] = four.z, samples[4 * i + 3] = four.w;
    }
    const int* own = samples + channel;
    return (int4)(own[0], own[SRC_CHANNELS], own[2 * SRC_CHANNELS], own[3 * SRC_CHANNELS]);
}

// imgproc's sums wrap around on the largest derivatives, and so do these.
INLINE int4 magnitudeOf(int4 dx, int4 dy) {
    return as_int4(IS_EUCLIDEAN ? as_uint4(dx * dx) + as_uint4(dy * dy) : abs(dx) + abs(dy));
}

// The tangent of 22.5 degrees is 13573 / 2^15, and that of 67.5 degrees is 2 more.
INLINE int4 directionOf(int4 dx, int4 dy) {
    const int4 rise = as_int4(abs(dy) << 15);
    const uint4 shallow = abs(dx) * 13573;
    const int4 diagonal = (dx ^ dy) < 0 ? (int4)RISING : (int4)FALLING;
    return rise < as_int4(shallow) ? (int4)ACROSS : select(diagonal, (int4)DOWN, rise > as_int4(shallow + (abs(dx) << 16)));
}

// The magnitudes one pixel to the left and to the right of a quad.
INLINE int4 leftOf(__local const int4* quad) {
    return (int4)(((__local const int*)quad)[-1], (*quad).xyz);
}

INLINE int4 rightOf(__local const int4* quad) {
    return (int4)((*quad).yzw, ((__local const int*)quad)[4]);
}

INLINE uchar4 marksOf(__local const int4* own, int4 direction, Limits limits) {
    if (all(*own <= limits.low)) {
        return 0;
    }
    __local const int4* above = own - WINDOW_QUADS;
    __local const int4* below = own + WINDOW_QUADS;
    const int4 isStraight = direction <= DOWN;
    const int4 first = isStraight ? (direction == ACROSS ? leftOf(own) : *above) : (direction == RISING ? rightOf(above) : leftOf(above));
    const int4 second = isStraight ? (direction == ACROSS ? rightOf(own) : *below) : (direction == RISING ? leftOf(below) : rightOf(below));
    // Of two equal pixels in a row or a column, the first is the edge.
    const int4 isRidge = *own > limits.low && *own > first && (isStraight ? *own >= second : *own > second);
    return convert_uchar4(isRidge & select((int4)WEAK_EDGE, (int4)STRONG_EDGE, *own > limits.high));
}

// These two give the derivatives of the four pixels from `x` on, in each row of the window.
INLINE void readSteepest(const Source* sources, int x, __local long rows[][COLUMN_ROWS], int4* dx, int4* dy) {
    Quad quads[2][SRC_CHANNELS * COLUMN_ROWS];
    UNROLL for (int axis = 0; axis < 2; ++axis) {
        readColumns(sources[axis], x * SRC_CHANNELS, SRC_CHANNELS, rows[axis], quads[axis]);
    }
    UNROLL for (int row = 0; row < WINDOW_ROWS; ++row) {
        dx[row] = channelOf(quads[0] + row, 0);
        dy[row] = channelOf(quads[1] + row, 0);
        UNROLL for (int channel = 1; channel < SRC_CHANNELS; ++channel) {
            const int4 ownDx = channelOf(quads[0] + row, channel);
            const int4 ownDy = channelOf(quads[1] + row, channel);
            const int4 isSteeper = magnitudeOf(ownDx, ownDy) > magnitudeOf(dx[row], dy[row]);
            dx[row] = isSteeper ? ownDx : dx[row];
            dy[row] = isSteeper ? ownDy : dy[row];
        }
    }
}

INLINE void differentiate(Source src, int x, __local const long* rows, int4* dx, int4* dy) {
    Quad quads[3][COLUMN_ROWS];
    UNROLL for (int i = 0; i < 3; ++i) {
        readColumn(src, x + 4 * i - 4, rows, quads[i]);
    }
    int4 rises[COLUMN_ROWS], sums[COLUMN_ROWS];
    UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
        const int4 own = quadIntegers(quads[1][row], DEPTH_8U);
        const int4 left = (int4)(quadIntegers(quads[0][row], DEPTH_8U).w, own.xyz);
        const int4 right = (int4)(own.yzw, quadIntegers(quads[2][row], DEPTH_8U).x);
        rises[row] = right - left;
        sums[row] = left + 2 * own + right;
    }
    UNROLL for (int row = 0; row + 2 < COLUMN_ROWS; ++row) {
        dx[row] = rises[row] + 2 * rises[row + 1] + rises[row + 2];
        dy[row] = sums[row + 2] - sums[row];
    }
}

KERNEL void ridges(SOURCE_PARAMETERS(dx), SOURCE_PARAMETERS(dy), TARGET_PARAMETERS(dst), Limits limits, int2 image) {
    const Source sources[2] = {SOURCE(dx), SOURCE(dy)};
    DECLARE_TILE(tile, dst);
    __local long rows[2][COLUMN_ROWS];
    __local int4 magnitudes[WINDOW_ROWS * WINDOW_QUADS];
    __local uchar4 directions[WINDOW_ROWS * WINDOW_QUADS];
    locateRows(sources[0], tile.y - 1 - FROM_PIXELS, COLUMN_ROWS, rows[0]);
    locateRows(sources[1], tile.y - 1 - FROM_PIXELS, COLUMN_ROWS, rows[1]);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4) + 2, WINDOW_QUADS) {
        const int x = tile.x + 4 * quad - 4;
        int4 dx[WINDOW_ROWS], dy[WINDOW_ROWS];
        if (FROM_PIXELS) {
            differentiate(sources[0], x, rows[0], dx, dy);
        } else {
            readSteepest(sources, x, rows, dx, dy);
        }
        // Beyond the image there is no gradient.
        const int4 isInside = as_uint4(dxLayout.startX + x + (int4)(0, 1, 2, 3)) < (uint)image.x;
        UNROLL for (int row = 0; row < WINDOW_ROWS; ++row) {
            const bool isRowInside = (uint)(dxLayout.startY + tile.y + row - 1) < (uint)image.y;
            magnitudes[row * WINDOW_QUADS + quad] = isRowInside ? magnitudeOf(dx[row], dy[row]) & isInside : 0;
            if (row > 0 && row <= TILE_ROWS) {
                directions[row * WINDOW_QUADS + quad] = convert_uchar4(directionOf(dx[row], dy[row]));
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const int own = (row + 1) * WINDOW_QUADS + quad + 1;
            const uchar4 marks = marksOf(magnitudes + own, convert_int4(directions[own]), limits);
            putQuad(tile.staged + row * TILE_PITCH, quad, (Quad)(as_uint(marks), 0, 0, 0), DEPTH_8U);
        }
    }
    storeTile(tile);
}
