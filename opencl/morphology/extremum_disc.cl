// The minimum or maximum of a small element that is symmetric both ways, such as a disc or a cross.
//
// A work-item walks down a column of samples. In each row it takes the extremes of ever wider spans
// around its column, and gives each output the span that the element has in that row.

#define COLUMN_ROWS (TILE_ROWS + TAPS_Y - 1)

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"
#include "common/key_window.cl"

#define EXTREME(a, b) (DILATES ? greater(a, b) : lesser(a, b))

// RADII has an octal digit for each row, from the middle one outwards.
#define RADIUS_OF(tap) (RADII >> 3 * ((tap) < TAPS_Y / 2 ? TAPS_Y / 2 - (tap) : (tap) - TAPS_Y / 2) & 7)

// The source's coordinates count from the first window's top left.
KERNEL void extremum(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst), uint4 blank) {
    Source src = SOURCE(src);
    src.blank = blank;
    DECLARE_TILE(tile, dst);
    __local uint4 window[WINDOW_CHUNKS];
    __local long rows[COLUMN_ROWS];
    const int skew = fillWindow(src, tile, TAPS_X, rows, window);

    FOR_EACH_TASK(x, tile.width, TILE_WIDTH) {
        // This has room for outputs above and below the tile, which the compiler drops.
        int best[COLUMN_ROWS + TAPS_Y - 1];
        UNROLL for (int row = 0; row < COLUMN_ROWS + TAPS_Y - 1; ++row) {
            best[row] = DILATES ? INT_MIN : INT_MAX;
        }
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            const int centre = row * COLUMNS + skew + x + TAPS_X / 2 * SRC_CHANNELS;
            int spans[TAPS_X / 2 + 1];
            spans[0] = keyAt(window, centre);
            UNROLL for (int radius = 1; radius <= TAPS_X / 2; ++radius) {
                const int left = keyAt(window, centre - radius * SRC_CHANNELS);
                const int right = keyAt(window, centre + radius * SRC_CHANNELS);
                spans[radius] = EXTREME(EXTREME(spans[radius - 1], left), right);
            }
            UNROLL for (int tap = 0; tap < TAPS_Y; ++tap) {
                best[row + tap] = EXTREME(best[row + tap], spans[RADIUS_OF(tap)]);
            }
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            stageBits(tile, x, row, keyBits(best[row + TAPS_Y - 1]));
        }
    }
    storeTile(tile);
}
