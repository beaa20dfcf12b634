// See src/filters/bilateral/bilateral.hpp. A work-item owns one pixel in each of ITEM_ROWS rows.
// For each block of taps, the group copies the pixels under it into local memory, as planes of
// floats.

#define COLUMN_ROWS 8

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

#define TILE_PIXELS (TILE_WIDTH / SRC_CHANNELS)
#define WINDOW_QUADS CEIL_DIV((TILE_PIXELS + BLOCK_SIDE - 1) * SRC_CHANNELS, 4)
// How many columns of COLUMN_ROWS rows, one above the other, cover the window.
#define WINDOW_COLUMNS CEIL_DIV(TILE_ROWS + BLOCK_SIDE - 1, COLUMN_ROWS)
#define WINDOW_ROWS (WINDOW_COLUMNS * COLUMN_ROWS)
#define WEIGHT SRC_CHANNELS  // The index of the weights' sum, after those of the channels.

typedef float Plane[WINDOW_ROWS][CEIL_DIV(4 * WINDOW_QUADS, SRC_CHANNELS)];

// The whole group calls this.
INLINE void fillWindow(Source src, int2 corner, __local long* rows, __local Plane* window) {
    locateRows(src, corner.y, WINDOW_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_TASK(task, WINDOW_QUADS * WINDOW_COLUMNS, WINDOW_QUADS * WINDOW_COLUMNS) {
        const uint x = (uint)task % WINDOW_QUADS * 4;
        const int top = (uint)task / WINDOW_QUADS * COLUMN_ROWS;
        Quad quads[COLUMN_ROWS];
        readColumn(src, corner.x * SRC_CHANNELS + (int)x, rows + top, quads);
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            float values[4];
            spread(quadFloats(quads[row], SRC_DEPTH), values);
            UNROLL for (uint i = 0; i < 4; ++i) {
                window[(x + i) % SRC_CHANNELS][top + row][(x + i) / SRC_CHANNELS] = values[i];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void readPixels(__local Plane* window, int2 top, int count, float pixels[][SRC_CHANNELS]) {
    UNROLL for (int row = 0; row < count; ++row) {
        UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
            pixels[row][c] = window[c][top.y + row][top.x];
        }
    }
}

// src/filters/bilateral/bilateral_cpu.cpp has the same two functions, and explains them.

INLINE float reciprocal(float x) {
    float guess = as_float(0x7ef311c7 - as_uint(x));
    UNROLL for (int i = 0; i < 3; ++i) {
        guess = fma(guess, fma(-x, guess, 1.0f), guess);
    }
    return guess;
}

INLINE float roughExp2(float x) {
    x = fmax(x, -127.0f);
    const float rounded = x + 0x1.8p23f;
    const float f = x - (rounded - 0x1.8p23f);
    const float slope = IS_COARSE ? fma(0.23988f, f, 0.70294f)
                                  : fma(fma(fma(0.009582853f, f, 0.05590643f), f, 0.24024099f), f, 0.69312418f);
    return as_float(as_uint(fma(slope, f, 1.0f)) + (as_uint(rounded) << 23));
}

INLINE void addTap(const float* pixel, const float* centre, float spaceExponent, float colourScale, float* sums) {
    float distance = fabs(pixel[0] - centre[0]);
    UNROLL for (int c = 1; c < SRC_CHANNELS; ++c) {
        distance += fabs(pixel[c] - centre[c]);
    }
    const float scaled = distance * colourScale;
    const float weight = roughExp2(fma(-scaled, scaled, spaceExponent));
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
        sums[c] = fma(weight, SRC_DEPTH == DEPTH_32F && weight == 0 ? 0 : pixel[c] - centre[c], sums[c]);
    }
    sums[WEIGHT] += weight;
}

// If the window fits one block, BLOCK_SIDE is the window's side, which makes its offsets constants.
KERNEL void bilateral(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int anyRadius, float spaceScale,
                      float colourScale) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local Plane window[SRC_CHANNELS];
    __local long rows[WINDOW_ROWS];
    const int radius = ONE_BLOCK ? BLOCK_SIDE / 2 : anyRadius;
    const int2 corner = (int2)(get_group_id(0) * TILE_PIXELS, tile.y);
    const int2 own = (int2)(get_local_id(0) % TILE_PIXELS, get_local_id(0) / TILE_PIXELS * ITEM_ROWS);

    float centres[ITEM_ROWS][SRC_CHANNELS];
    fillWindow(src, ONE_BLOCK ? corner - radius : corner, rows, window);
    readPixels(window, ONE_BLOCK ? own + radius : own, ITEM_ROWS, centres);

    float totals[ITEM_ROWS][WEIGHT + 1] = {{0.0f}};
    const int blocksAcross = 2 * radius / BLOCK_SIDE + 1;
    for (int block = 0; block < blocksAcross * blocksAcross; ++block) {
        const int2 first = (int2)(block % blocksAcross, block / blocksAcross) * BLOCK_SIDE - radius;
        if (!ONE_BLOCK) {
            fillWindow(src, corner + first, rows, window);
        }
        float sums[ITEM_ROWS][WEIGHT + 1] = {{0.0f}};
        ROLLED for (int x = 0; x < BLOCK_SIDE; ++x) {
            float column[ITEM_ROWS + BLOCK_SIDE - 1][SRC_CHANNELS];
            readPixels(window, own + (int2)(x, 0), ITEM_ROWS + BLOCK_SIDE - 1, column);
            const float dx = first.x + x;
            UNROLL for (int y = 0; y < BLOCK_SIDE; ++y) {
                const float dy = first.y + y;
                const float squared = dx * dx + dy * dy;
                if (squared > 0 && squared <= radius * radius) {
                    UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
                        addTap(column[y + row], centres[row], squared * spaceScale, colourScale, sums[row]);
                    }
                }
            }
        }
        UNROLL for (int i = 0; i < ITEM_ROWS * (WEIGHT + 1); ++i) {
            totals[i % ITEM_ROWS][i / ITEM_ROWS] += sums[i % ITEM_ROWS][i / ITEM_ROWS];
        }
    }

    UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
        const float inverse = reciprocal(1 + totals[row][WEIGHT]);
        UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
            writeSample(tile, own.x * SRC_CHANNELS + c, own.y + row, fma(totals[row][c], inverse, centres[row][c]));
        }
    }
    storeTile(tile);
}
