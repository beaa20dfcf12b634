// Interpolates a grid of float cells back to pixels. See src/filters/gaussian/spline.hpp.
//
// A work-item owns a quad in each of the tile's rows. It interpolates each row of cells across,
// once, and keeps the last SPAN_Y of them to interpolate down.

#include "common/prelude.cl"
#include "common/target.cl"

typedef WEIGHTS(4 * MAX_FACTOR) Spline;  // A quad for each phase.

// How the four samples of a quad read a row of cells.
typedef struct {
    int firstCell[4];  // Each is the index of a sample in the row of cells.
    float weights[4][4];
} Across;

INLINE float4 interpolateAcross(__global const float* cells, const Across* across) {
    float sums[4] = {0.0f};
    UNROLL for (int i = 0; i < 4; ++i) {
        __global const float* first = cells + across->firstCell[i];
        UNROLL for (int back = 0; back < SPAN_X; ++back) {
            sums[i] = fma(across->weights[i][back], first[(SPAN_X - 1 - back) * CHANNELS], sums[i]);
        }
    }
    return gather(sums, 1);
}

// `cells` starts with the first cell that covers the output, whose first pixel has `firstPhase`.
KERNEL void interpolate(__global const float* restrict cells, int cellStep, TARGET_PARAMETERS(dst),
                      int2 firstPhase, int2 factor, Spline splineX,
                      Spline splineY) {
    DECLARE_TILE(tile, dst);
    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Across across;
        UNROLL for (int i = 0; i < 4; ++i) {
            const uint sample = tile.x + min(4 * quad + i, tile.width - 1);
            const uint x = firstPhase.x + sample / CHANNELS;
            across.firstCell[i] = x / factor.x * CHANNELS + sample % CHANNELS;
            spread(splineX.quads[x % factor.x], across.weights[i]);
        }

        const uint y = firstPhase.y + tile.y;
        __global const float* cellRow = cells + (long)(y / factor.y) * cellStep;
        float4 recent[SPAN_Y];  // The newest first.
        UNROLL for (int back = SPAN_Y - 2; back >= 0; --back, cellRow += cellStep) {
            recent[back] = interpolateAcross(cellRow, &across);
        }
        for (int top = -(int)(y % factor.y); top < tile.rows; top += factor.y, cellRow += cellStep) {
            UNROLL for (int back = SPAN_Y - 1; back > 0; --back) {
                recent[back] = recent[back - 1];
            }
            recent[0] = interpolateAcross(cellRow, &across);

            const int bottom = min(top + factor.y, tile.rows);
            _Pragma("unroll 2") for (int row = max(top, 0); row < bottom; ++row) {
                float weights[4];
                spread(splineY.quads[row - top], weights);
                float4 sum = 0.0f;
                UNROLL for (int back = 0; back < SPAN_Y; ++back) {
                    sum = fma(weights[back], recent[back], sum);
                }
                // The CPU's sums add a delta of zero, which turns -0 into 0.
                stageQuad(tile, quad, row, DST_DEPTH == DEPTH_32F ? sum + 0.0f : sum);
            }
        }
    }
    storeTile(tile);
}
