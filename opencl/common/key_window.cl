// For rank filters with small windows. The group loads the keys of every sample that its tile reads
// into local memory, COLUMNS wide and WINDOW_ROWS tall. See src/ocl/key_window.hpp.

#define WINDOW_CHUNKS (WINDOW_ROWS * COLUMNS * SAMPLE_BYTES(SRC_DEPTH) / 16)
// A column is read in parts of COLUMN_ROWS rows. The last part may reach below the window.
#define PARTS CEIL_DIV(WINDOW_ROWS, COLUMN_ROWS)
#define LOCATED_ROWS (PARTS * COLUMN_ROWS)

// Each output reads `taps` pixels across. Returns the column of `window` at which the first
// output's taps start.
INLINE int fillWindow(Source src, Tile tile, int taps, __local long* rows, __local uint4* window) {
    locateRows(src, tile.y, LOCATED_ROWS, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int skew = quadSkew(src, tile.x);
    const int quads = CEIL_DIV(skew + tile.width + (taps - 1) * SRC_CHANNELS, 4);
    FOR_EACH_TASK(task, PARTS * quads, PARTS * COLUMNS / 4) {
        const int quad = (uint)task / PARTS;
        const int top = (uint)task % PARTS * COLUMN_ROWS;
        Quad column[COLUMN_ROWS];
        readColumn(src, tile.x - skew + 4 * quad, rows + top, column);
        UNROLL for (int row = 0; row < COLUMN_ROWS; ++row) {
            const Quad keys = SRC_DEPTH == DEPTH_32F ? as_uint4(quadKeys(column[row])) : column[row];
            if (top + row < WINDOW_ROWS) {
                putQuad(window, (top + row) * (COLUMNS / 4) + quad, keys, SRC_DEPTH);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return skew;
}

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

// Intel's compiler for CPUs crashes on so many calls of the built-in min and max. A GPU needs the
// built-ins, since it takes 40% longer with comparisons.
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
