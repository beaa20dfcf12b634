// Shrinks an image to a grid of float cells with a spline. See src/filters/gaussian/spline.hpp.
//
// A work-group owns `tileCells` by CELL_ROWS cells. In the vertical pass a work-item owns a quad in
// each row of cells, and in the horizontal pass one sample in each.

#define COLUMN_ROWS (CELL_ROWS + SPAN_Y - 1)

#include "common/prelude.cl"
#include "common/source.cl"

#define COLUMN_PITCH (COLUMNS + 4)

typedef WEIGHTS(4 * MAX_FACTOR) Spline;  // A quad for each phase.

INLINE void shrinkColumn(Source src, int x, __local const long* rows, int factor, const float4* spline, float4* sums) {
    ROLLED for (int phase = 0; phase < factor; ++phase) {
        Quad quads[COLUMN_ROWS];
        readColumn(src, x, rows + phase * COLUMN_ROWS, quads);
        float weights[4];
        spread(spline[phase], weights);
        UNROLL for (int row = 0; row < CELL_ROWS; ++row) {
            UNROLL for (int block = 0; block < SPAN_Y; ++block) {
                sums[row] = fma(weights[block], quadFloats(quads[row + block], SRC_DEPTH), sums[row]);
            }
        }
    }
}

INLINE void shrinkRows(__local const float* columns, int factor, const float4* spline, float* sums) {
    ROLLED for (int phase = 0; phase < factor; ++phase) {
        float weights[4];
        spread(spline[phase], weights);
        UNROLL for (int block = 0; block < SPAN_X; ++block) {
            __local const float* column = columns + (block * factor + phase) * SRC_CHANNELS;
            UNROLL for (int row = 0; row < CELL_ROWS; ++row) {
                sums[row] = fma(weights[block], column[row * COLUMN_PITCH], sums[row]);
            }
        }
    }
}

// `cells` is a whole scratch buffer, so its rows need no staging.
KERNEL void decimate(SOURCE_PARAMETERS(src), __global float* restrict cells, int cellStep, int2 cellCount,
                     int tileCells, int2 factor, Spline splineX, Spline splineY) {
    const Source src = SOURCE(src);
    __local float4 columns[CELL_ROWS * COLUMN_PITCH / 4];
    const int2 corner = edgesFirst() * (int2)(tileCells, CELL_ROWS);
    const int2 extent = min(cellCount - corner, (int2)(tileCells, CELL_ROWS));
    const int blockSamples = factor.x * SRC_CHANNELS;
    const int left = corner.x * blockSamples;
    const int skew = quadSkew(src, left);
    __local long rows[COLUMN_ROWS * MAX_FACTOR];  // The rows of one phase lie together.
    FOR_EACH_TASK(i, COLUMN_ROWS * factor.y, COLUMN_ROWS * MAX_FACTOR) {
        rows[i] = rowOffset(src, (corner.y + i % COLUMN_ROWS) * factor.y + i / COLUMN_ROWS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(skew + (extent.x + SPAN_X - 1) * blockSamples, 4), COLUMNS / 4) {
        float4 sums[CELL_ROWS] = {0.0f};
        shrinkColumn(src, left - skew + 4 * quad, rows, factor.y, splineY.quads, sums);
        UNROLL for (int row = 0; row < CELL_ROWS; ++row) {
            columns[row * (COLUMN_PITCH / 4) + quad] = sums[row];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(sample, extent.x * SRC_CHANNELS, COLUMNS) {
        const int x = skew + sample / SRC_CHANNELS * blockSamples + sample % SRC_CHANNELS;
        float sums[CELL_ROWS] = {0.0f};
        shrinkRows((__local const float*)columns + x, factor.x, splineX.quads, sums);
        __global float* out = cells + (long)corner.y * cellStep + corner.x * SRC_CHANNELS + sample;
        UNROLL for (int row = 0; row < CELL_ROWS; ++row) {
            if (row < extent.y) {
                out[(long)row * cellStep] = sums[row];
            }
        }
    }
}
