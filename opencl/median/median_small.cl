// The median of a SIDE by SIDE window. See src/filters/median/median.hpp.
//
// The group copies its window of the image into local memory. A work-item then walks down a column
// of samples, and sorts each line that it meets once, for SIDE outputs.

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "common/rank.cl"
#include "common/key_window.cl"

// src/filters/median/small_median_cpu.cpp has the same functions. The compiler drops the
// comparisons that no result needs.

INLINE void orderIfThere(int* v, int count, int low, int high) {
    if (high < count) {
        const int smaller = lesser(v[low], v[high]);
        v[high] = greater(v[low], v[high]);
        v[low] = smaller;
    }
}

INLINE int middleOf(int a, int b, int c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

// Batcher's network for 7 values. For fewer values, leaving out the comparisons with the missing
// ones gives the shortest network too.
INLINE void sort(int* v, int count) {
    orderIfThere(v, count, 0, 1);
    orderIfThere(v, count, 2, 3);
    orderIfThere(v, count, 4, 5);
    orderIfThere(v, count, 0, 2);
    orderIfThere(v, count, 1, 3);
    orderIfThere(v, count, 4, 6);
    orderIfThere(v, count, 1, 2);
    orderIfThere(v, count, 5, 6);
    orderIfThere(v, count, 0, 4);
    orderIfThere(v, count, 1, 5);
    orderIfThere(v, count, 2, 6);
    orderIfThere(v, count, 2, 4);
    orderIfThere(v, count, 3, 5);
    orderIfThere(v, count, 1, 2);
    orderIfThere(v, count, 3, 4);
    orderIfThere(v, count, 5, 6);
}

// The rows and the columns of `m` are sorted.
INLINE int medianOf(int m[SIDE][SIDE]) {
#if SIDE == 3
    return middleOf(m[0][2], m[1][1], m[2][0]);
#elif SIDE == 5
    const int below = greater(greater(m[0][3], m[1][2]), greater(m[2][1], m[3][0]));
    const int above = lesser(lesser(m[1][4], m[2][3]), lesser(m[3][2], m[4][1]));
    int middle[SIDE] = {m[0][4], m[1][3], m[2][2], m[3][1], m[4][0]};
    sort(middle, 5);
    return middleOf(below, middle[2], above);
#else
    const int a = greater(greater(greater(m[0][4], m[1][3]), greater(m[2][2], m[3][1])), m[4][0]);
    int b[] = {m[0][5], m[1][4], m[2][3], m[3][2], m[4][1], m[5][0]};
    int c[] = {m[0][6], m[1][5], m[2][4], m[3][3], m[4][2], m[5][1], m[6][0]};
    int d[] = {m[1][6], m[2][5], m[3][4], m[4][3], m[5][2], m[6][1]};
    const int e = lesser(lesser(lesser(m[2][6], m[3][5]), lesser(m[4][4], m[5][3])), m[6][2]);
    sort(b, 6);
    sort(c, 7);
    sort(d, 6);
    // a to e are the five middle anti-diagonals. Each term below is at most the median, and one of
    // them equals it: test_median.cpp tries all 3432 such matrices of zeros and ones.
    const int withMiddle = lesser(c[3], greater(greater(a, d[0]), greater(lesser(b[4], e), lesser(b[5], d[1]))));
    const int others = greater(lesser(lesser(a, d[2]), e), lesser(lesser(b[5], c[4]), d[0]));
    return greater(greater(greater(b[3], c[2]), lesser(b[4], d[1])), greater(withMiddle, others));
#endif
}

INLINE void readLine(__local const uint4* window, int first, int* line) {
    UNROLL for (int i = 0; i < SIDE; ++i) {
        line[i] = keyAt(window, first + i * SRC_CHANNELS);
    }
    sort(line, SIDE);
}

// Written out for every row, the widest window would take many seconds to compile. A few rows at a
// time still spare a GPU most of the moves of `lines`.
#if SIDE < 7
#define OVER_ROWS UNROLL
#elif ON_PROCESSOR
#define OVER_ROWS ROLLED
#else
#define OVER_ROWS _Pragma("unroll 6")
#endif

// The source's coordinates count from the first window's top left.
KERNEL void median(SOURCE_PARAMETERS(src), TARGET_PARAMETERS(dst)) {
    const Source src = SOURCE(src);
    DECLARE_TILE(tile, dst);
    __local uint4 window[WINDOW_CHUNKS];
    __local long rows[LOCATED_ROWS];
    const int skew = fillWindow(src, tile, SIDE, rows, window);

    FOR_EACH_TASK(x, tile.width, TILE_WIDTH) {
        int lines[SIDE][SIDE];
        UNROLL for (int row = 0; row < SIDE - 1; ++row) {
            readLine(window, row * COLUMNS + skew + x, lines[row + 1]);
        }
        OVER_ROWS for (int row = 0; row < TILE_ROWS; ++row) {
            UNROLL for (int i = 0; i < (SIDE - 1) * SIDE; ++i) {
                lines[i / SIDE][i % SIDE] = lines[i / SIDE + 1][i % SIDE];
            }
            readLine(window, (row + SIDE - 1) * COLUMNS + skew + x, lines[SIDE - 1]);
            int ranks[SIDE][SIDE];
            UNROLL for (int rank = 0; rank < SIDE; ++rank) {
                UNROLL for (int i = 0; i < SIDE; ++i) {
                    ranks[rank][i] = lines[i][rank];
                }
                sort(ranks[rank], SIDE);
            }
            stageBits(tile, x, row, keyBits(medianOf(ranks)));
        }
    }
    storeTile(tile);
}
