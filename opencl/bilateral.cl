// See src/filters/bilateral/bilateral.hpp. A work-item owns one pixel in each of ITEM_ROWS rows.
// For each block of taps the group copies the pixels under it into local memory, as floats.

#define COLUMN_ROWS 1

#include "prelude.cl"
#include "source.cl"
#include "target.cl"

#define TILE_PIXELS (TILE_WIDTH / SRC_CHANNELS)
#define WINDOW_PIXELS (TILE_PIXELS + BLOCK_SIDE - 1)
#define WINDOW_ROWS (TILE_ROWS + BLOCK_SIDE - 1)
#define WEIGHT SRC_CHANNELS  // The index of the weights' sum, after those of the channels.

// The twin, with the reasons, is in src/filters/bilateral/bilateral_cpu.cpp.
INLINE float powerOfTwo(float x) {
    x = fmax(x, -127.0f);
    const float rounded = x + 0x1.8p23f;
    const float f = x - (rounded - 0x1.8p23f);
    const float p = fma(fma(fma(fma(0.009582853f, f, 0.05590643f), f, 0.24024099f), f, 0.69312418f), f, 1.0f);
    return as_float(as_uint(p) + (as_uint(rounded) << 23));
}

INLINE float readFloat(Source src, long row, int x, int channel) {
    return quadFloats((Quad)(readSample(src, row, x, channel), 0, 0, 0), SRC_DEPTH).x;
}

INLINE void addTap(__local const float* pixel, const float* centre, float spaceExponent, float colourScale,
                   float* sums) {
    float differences[SRC_CHANNELS];
    float distance;
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
        differences[c] = pixel[c * WINDOW_ROWS * WINDOW_PIXELS] - centre[c];
        distance = c == 0 ? fabs(differences[c]) : distance + fabs(differences[c]);
    }
    const float scaled = distance * colourScale;
    const float weight = powerOfTwo(fma(-scaled, scaled, spaceExponent));
    UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
        sums[c] = fma(weight, differences[c], sums[c]);
    }
    sums[WEIGHT] += weight;
}

KERNEL void bilateral(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), int radius, float spaceScale,
                      float colourScale) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local float window[SRC_CHANNELS][WINDOW_ROWS][WINDOW_PIXELS];
    const int2 corner = (int2)(get_group_id(0) * TILE_PIXELS, tile.y);
    const int2 own = (int2)(get_local_id(0) % TILE_PIXELS, get_local_id(0) / TILE_PIXELS * ITEM_ROWS);

    float centres[ITEM_ROWS][SRC_CHANNELS];
    float totals[ITEM_ROWS][WEIGHT + 1] = {{0.0f}};
    UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
        const long offset = rowOffset(src, corner.y + own.y + row);
        UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
            centres[row][c] = readFloat(src, offset, corner.x + own.x, c);
        }
        totals[row][WEIGHT] = 1;
    }

    const int blocksAcross = 2 * radius / BLOCK_SIDE + 1;
    for (int block = 0; block < blocksAcross * blocksAcross; ++block) {
        const int2 first = (int2)(block % blocksAcross, block / blocksAcross) * BLOCK_SIDE - radius;
        const int2 taps = min(radius + 1 - first, BLOCK_SIDE);
        for (uint i = get_local_id(0); i < (TILE_ROWS + taps.y - 1) * WINDOW_PIXELS; i += GROUP_SIZE) {
            const int x = i % WINDOW_PIXELS, y = i / WINDOW_PIXELS;
            const long offset = rowOffset(src, corner.y + first.y + y);
            UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
                window[c][y][x] = readFloat(src, offset, corner.x + first.x + x, c);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        float sums[ITEM_ROWS][WEIGHT + 1] = {{0.0f}};
        ROLLED for (int y = 0; y < taps.y; ++y) {
            const int dy = first.y + y;
            const int halfChord = (int)sqrt((float)(radius * radius - dy * dy));
            ROLLED for (int dx = max(first.x, -halfChord); dx <= min(first.x + BLOCK_SIDE - 1, halfChord); ++dx) {
                const int squared = dx * dx + dy * dy;
                if (squared == 0) {
                    continue;
                }
                UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
                    addTap(&window[0][own.y + row + y][own.x + dx - first.x], centres[row], squared * spaceScale,
                           colourScale, sums[row]);
                }
            }
        }
        UNROLL for (int i = 0; i < ITEM_ROWS * (WEIGHT + 1); ++i) {
            totals[i % ITEM_ROWS][i / ITEM_ROWS] += sums[i % ITEM_ROWS][i / ITEM_ROWS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
        const float inverse = 1 / totals[row][WEIGHT];
        UNROLL for (int c = 0; c < SRC_CHANNELS; ++c) {
            stageSample(tile, own.x * SRC_CHANNELS + c, own.y + row, fma(totals[row][c], inverse, centres[row][c]));
        }
    }
    storeTile(tile);
}
