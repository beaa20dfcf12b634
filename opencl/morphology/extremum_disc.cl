// The minimum or maximum of a small element that is symmetric both ways, such as a disc or a cross.
//
// A work-item walks down a column of samples. In each row it takes the extremes of ever wider spans
// around its column, and gives each output the span that the element has in that row.

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"
#include "common/key_window.cl"

#define EXTREME(a, b) (DILATES ? greater(a, b) : lesser(a, b))

// RADII has a hexadecimal digit for each row, from the middle one outwards.
#define RADII ((ulong)(uint)FAR_RADII << 32 | (uint)NEAR_RADII)
#define RADIUS_OF(tap) (RADII >> 4 * ((tap) < TAPS_Y / 2 ? TAPS_Y / 2 - (tap) : (tap) - TAPS_Y / 2) & 15)

#if UNROLLS_ROWS
#define OVER_ROWS UNROLL
#else
#define OVER_ROWS ROLLED
#endif

// The source's coordinates count from the first window's top left.
KERNEL void extremum(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), uint4 blank) {
    Source src = SOURCE(src);
    src.blank = blank;
    DECLARE_TILE(tile, dst);
    __local uint4 window[WINDOW_CHUNKS];
    __local long rows[LOCATED_ROWS];
    const int skew = fillWindow(src, tile, TAPS_X, rows, window);

    FOR_EACH_TASK(x, tile.width, TILE_WIDTH) {
        int best[TAPS_Y] = {0};  // For each output that has begun, by how many rows it has seen.
        OVER_ROWS for (int row = 0; row < WINDOW_ROWS; ++row) {
            const int centre = row * COLUMNS + skew + x + TAPS_X / 2 * SRC_CHANNELS;
            int spans[TAPS_X / 2 + 1];
            spans[0] = keyAt(window, centre);
            UNROLL for (int radius = 1; radius <= TAPS_X / 2; ++radius) {
                const int left = keyAt(window, centre - radius * SRC_CHANNELS);
                const int right = keyAt(window, centre + radius * SRC_CHANNELS);
                spans[radius] = EXTREME(EXTREME(spans[radius - 1], left), right);
            }
            UNROLL for (int tap = TAPS_Y - 1; tap > 0; --tap) {
                best[tap] = EXTREME(best[tap - 1], spans[RADIUS_OF(tap)]);
            }
            best[0] = spans[RADIUS_OF(0)];
            if (row >= TAPS_Y - 1) {
                stageBits(tile, x, row - (TAPS_Y - 1), keyBits(best[TAPS_Y - 1]));
            }
        }
    }
    storeTile(tile);
}
