// See VideoFrame in src/filters/colour/video_frame.hpp. A work-item owns 4 pixels in each of the
// tile's rows.

#include "common/prelude.cl"
#include "common/target.cl"

#define TILE_PIXELS (TILE_WIDTH / DST_CHANNELS)

// The output may start on the second pixel, or the second row, of those that share their chroma.
#define ODD_X (STARTS_ODD & 1)
#define ODD_Y (STARTS_ODD >> 1)
#define CHROMA_ROWS (HALVES_ROWS ? (TILE_ROWS + ODD_Y + 1) / 2 : TILE_ROWS)

// The byte offsets of the plane's rows for the output's first two rows, and the step from one such
// pair to the next.
typedef struct {
    long even, odd, twoRows;
} Plane;

// Each row has the weights of Y, U and V, and an offset.
typedef struct {
    float4 rows[3];
} Weights;

// Reads `count` samples from the one at `first`. Those past `last` are never used.
INLINE void readRow(__global const uchar* buffer, Plane plane, int stride, int2 first, int2 last, int count, float* to) {
    const int y = min(first.y, last.y);
    __global const uchar* row = buffer + (y % 2 == 0 ? plane.even : plane.odd) + y / 2 * plane.twoRows + first.x * stride;
    UNROLL for (int i = 0; i < count; ++i) {
        to[i] = row[min(i, last.x - first.x) * stride];
    }
}

KERNEL void videoFrame(__global const uchar* yBuffer, Plane yPlane, __global const uchar* uBuffer, Plane uPlane,
                       __global const uchar* vBuffer, Plane vPlane, TARGET_PARAMETERS(dst), Weights weights,
                       float lowestLuma) {
    DECLARE_TILE(tile, dst);
    const int2 last = (int2)(dstLayout.samples / DST_CHANNELS, dstLayout.rows) - 1;
    const int2 lastChroma = (last + (int2)(ODD_X, ODD_Y)) >> (int2)(1, HALVES_ROWS);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4 * DST_CHANNELS), TILE_PIXELS / 4) {
        const int x = get_group_id(0) * TILE_PIXELS + 4 * quad;
        float luma[TILE_ROWS][4], u[CHROMA_ROWS][2 + ODD_X], v[CHROMA_ROWS][2 + ODD_X];
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            readRow(yBuffer, yPlane, LUMA_STRIDE, (int2)(x, tile.y + row), last, 4, luma[row]);
        }
        UNROLL for (int row = 0; row < CHROMA_ROWS; ++row) {
            const int2 first = (int2)(x / 2, (tile.y >> HALVES_ROWS) + row);
            readRow(uBuffer, uPlane, CHROMA_STRIDE, first, lastChroma, 2 + ODD_X, u[row]);
            readRow(vBuffer, vPlane, CHROMA_STRIDE, first, lastChroma, 2 + ODD_X, v[row]);
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const int chromaRow = (row + ODD_Y) >> HALVES_ROWS;
            float samples[4 * DST_CHANNELS];
            UNROLL for (int i = 0; i < 4 * DST_CHANNELS; ++i) {
                const int pixel = i / DST_CHANNELS;
                const int pair = (pixel + ODD_X) / 2;
                const float4 w = weights.rows[i % DST_CHANNELS % 3];
                const float light = fma(fmax(luma[row][pixel], lowestLuma), w.x, w.w);
                samples[i] = i % DST_CHANNELS == 3 ? 255 : fma(v[chromaRow][pair], w.z, fma(u[chromaRow][pair], w.y, light));
            }
            UNROLL for (int i = 0; i < DST_CHANNELS; ++i) {
                stageQuad(tile, quad * DST_CHANNELS + i, row, gather(samples + 4 * i, 1));
            }
        }
    }
    storeTile(tile);
}
