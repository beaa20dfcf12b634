// The median of a SIDE by SIDE window. See src/filters/median/median.hpp.
//
// The group copies its window of the image into local memory. A work-item then walks down a column
// of samples, and sorts each line that it meets once, for SIDE outputs.

#define COLUMN_ROWS (TILE_ROWS + SIDE - 1)

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"

INLINE int keyAt(__local const uint4* window, int index) {
    switch (SRC_DEPTH) {
    case DEPTH_8U:
        return ((__local const uchar*)window)[index];
    case DEPTH_16U:
        return ((__local const ushort*)window)[index];
    case DEPTH_16S:
        return ((__local const short*)window)[index];
    default:
        return ((__local const int*)window)[index];
    }
}

// Intel's compiler for processors crashes on so many calls of the built-in min and max. A GPU needs
// them, since it takes 40% longer with comparisons.
#if ON_PROCESSOR
INLINE int lesser(int a, int b) {
    return a < b ? a : b;
}

INLINE int greater(int a, int b) {
    return a < b ? b : a;
}
#else
#define lesser min
#define greater max
#endif

// The twins of these are in src/filters/median/small_median_cpu.cpp. The compiler drops what no
// result needs.

INLINE void order(int* v, int low, int high) {
    const int smaller = lesser(v[low], v[high]);
    v[high] = greater(v[low], v[high]);
    v[low] = smaller;
}

INLINE int middleOf(int a, int b, int c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

INLINE void sortLine(int* v) {
    order(v, 0, 1);
#if SIDE == 3
    order(v, 1, 2);
    order(v, 0, 1);
#else
    order(v, 3, 4);
    order(v, 2, 4);
    order(v, 2, 3);
    order(v, 1, 4);
    order(v, 0, 3);
    order(v, 0, 2);
    order(v, 1, 3);
    order(v, 1, 2);
#endif
}

// `m` is sorted both ways.
INLINE int medianOf(int m[SIDE][SIDE]) {
#if SIDE == 3
    return middleOf(m[0][2], m[1][1], m[2][0]);
#else
    const int below = greater(greater(m[0][3], m[1][2]), greater(m[2][1], m[3][0]));
    const int above = lesser(lesser(m[1][4], m[2][3]), lesser(m[3][2], m[4][1]));
    int middle[SIDE] = {m[0][4], m[1][3], m[2][2], m[3][1], m[4][0]};
    sortLine(middle);
    return middleOf(below, middle[2], above);
#endif
}

// The source's coordinates count from the first window's top left.
KERNEL void median(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst)) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local uint4 window[COLUMN_ROWS * COLUMNS * DST_BYTES / 16];
    __local long rows[COLUMN_ROWS];
    locateRows(src, tile.y, COLUMN_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int skew = quadSkew(src, tile.x);
    FOR_EACH_TASK(quad, CEIL_DIV(skew + tile.width + (SIDE - 1) * SRC_CHANNELS, 4), COLUMNS / 4) {
        Quad column[COLUMN_ROWS];
        readColumn(src, tile.x - skew + 4 * quad, rows, column);
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            const Quad keys = SRC_DEPTH == DEPTH_32F ? as_uint4(quadKeys(column[row])) : column[row];
            putQuad(window, row * (COLUMNS / 4) + quad, keys, SRC_DEPTH);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(x, tile.width, TILE_WIDTH) {
        int lines[COLUMN_ROWS][SIDE];
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            UNROLL for (int i = 0; i < SIDE; ++i) {
                lines[row][i] = keyAt(window, row * COLUMNS + skew + x + i * SRC_CHANNELS);
            }
            sortLine(lines[row]);
        }
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            int ranks[SIDE][SIDE];
            UNROLL for (int rank = 0; rank < SIDE; ++rank) {
                UNROLL for (int i = 0; i < SIDE; ++i) {
                    ranks[rank][i] = lines[row + i][rank];
                }
                sortLine(ranks[rank]);
            }
            stageBits(tile, x, row, keyBits(medianOf(ranks)));
        }
    }
    storeTile(tile);
}
