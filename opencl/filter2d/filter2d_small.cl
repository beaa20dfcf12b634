// A kernel of TAPS_X by TAPS_Y, fully unrolled and summed row by row.
//
// A work-item first copies one column of quads into the window, and then computes ITEM_QUADS
// neighbouring quads in ITEM_ROWS rows. The more quads it has, the fewer bytes its neighbours
// convert again.
//
//     window   | LEFT_QUADS | tile.width samples | RIGHT_QUADS |   TILE_ROWS + TAPS_Y - 1 rows
//     tile                  | q0 | q1 | q2 | ... |                 TILE_ROWS rows

#define COLUMN_ROWS (TILE_ROWS + TAPS_Y - 1)

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "filter2d/filter2d_input.cl"

#define ITEM_ROWS (TILE_ROWS / ITEM_QUADS)
#define ITEMS_ACROSS (TILE_WIDTH / 4 / ITEM_QUADS)
#define LEFT_QUADS CEIL_DIV(ANCHOR_X * TAP_STRIDE, 4)
#define RIGHT_QUADS CEIL_DIV((TAPS_X - 1 - ANCHOR_X) * TAP_STRIDE, 4)
#define LINE_QUADS (LEFT_QUADS + ITEM_QUADS + RIGHT_QUADS)
#define WINDOW_QUADS (LEFT_QUADS + TILE_WIDTH / 4 + RIGHT_QUADS)
#define FIRST_TAP (4 * LEFT_QUADS - ANCHOR_X * TAP_STRIDE)

typedef WEIGHTS(TAPS_X * TAPS_Y) Weights;

INLINE void readLine(__local const uint4* window, int quad, int row, float* line) {
    UNROLL for (int i = 0; i < LINE_QUADS; ++i) {
        const Quad samples = getQuad(window, row * WINDOW_QUADS + quad + i, INPUT_DEPTH);
        spread(quadFloats(samples, INPUT_DEPTH), line + 4 * i);
    }
}

KERNEL void filter2D(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), Weights table,
                     int anchorY, float delta, float4 grayWeights) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local uint4 window[CEIL_DIV(COLUMN_ROWS * WINDOW_QUADS * SAMPLE_BYTES(INPUT_DEPTH), 4)];
    __local long rows[COLUMN_ROWS];
    locateRows(src, tile.y - anchorY, COLUMN_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, LEFT_QUADS + CEIL_DIV(tile.width, 4) + RIGHT_QUADS, WINDOW_QUADS) {
        Quad column[COLUMN_ROWS];
        readInput(src, grayWeights, tile.x + 4 * (quad - LEFT_QUADS), rows, column);
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            putQuad(window, row * WINDOW_QUADS + quad, column[row], INPUT_DEPTH);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(task, TILE_WIDTH / 4, TILE_WIDTH / 4) {
        const int quad = (uint)task % ITEMS_ACROSS * ITEM_QUADS;
        const int top = (uint)task / ITEMS_ACROSS * ITEM_ROWS;
        float weights[TAPS_X * TAPS_Y + 3];
        UNROLL for (int i = 0; i < CEIL_DIV(TAPS_X * TAPS_Y, 4); ++i) {
            spread(table.quads[i], weights + 4 * i);
        }
        float lines[ITEM_ROWS + TAPS_Y - 1][4 * LINE_QUADS];
        UNROLL for (int row = 0; row < TAPS_Y - 1; ++row) {
            readLine(window, quad, top + row, lines[row]);
        }
        UNROLL for (int row = 0; row < ITEM_ROWS; ++row) {
            readLine(window, quad, top + row + TAPS_Y - 1, lines[row + TAPS_Y - 1]);
            UNROLL for (int i = 0; i < ITEM_QUADS; ++i) {
                float4 sum = 0.0f;
                UNROLL for (int tap = 0; tap < TAPS_X * TAPS_Y; ++tap) {
                    const float* line = lines[row + tap / TAPS_X] + 4 * i;
                    sum = fma(weights[tap], gather(line + FIRST_TAP + tap % TAPS_X * TAP_STRIDE, 1), sum);
                }
                stageQuad(tile, quad + i, top + row, ADDS_DELTA ? delta + sum : sum);
            }
        }
    }
    storeTile(tile);
}
