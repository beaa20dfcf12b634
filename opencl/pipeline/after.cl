// A joint that a filter's kernel applies to its staged tile, in place of storing it. The tile is
// the Formula's source number AFTER_SOURCE. The joint's images are its other sources, its tables
// and its results, in that order. A work-item takes four pixels in each of AFTER_ROWS rows.

#include "pipeline/arithmetic.cl"
#include "pipeline/pixels.cl"
#include "pipeline/tables.cl"

#define AFTER_ROWS (FEW_REGISTERS ? 1 : TILE_ROWS < MOST_AFTER_ROWS ? TILE_ROWS : MOST_AFTER_ROWS)
#define AFTER_QUADS CEIL_DIV(TILE_WIDTH, 4 * AFTER_CHANNELS)

typedef struct {
    int quad, row;  // The work-item's place in the tile.
    int2 at, end;   // Its first pixel and the end of the tile, in the output's coordinates.
} Spot;

// The host generates this function and appends it to the program.
INLINE void after(Joint joint, Tile tile, Spot spot);

// Gives the channels of each row in turn. Past the tile's end it reads the last row again. With no
// condition on them, the loads are all in flight at once.
INLINE void readOperand(Joint joint, Tile tile, Spot spot, int source, int depth, int channels, float4* values) {
    const int lastRow = spot.end.y - 1 - spot.at.y;
    const int bytes = SAMPLE_BYTES(depth);
    Quad quads[4];
    if (source == AFTER_SOURCE) {
        const int lastQuad = TILE_PITCH * CHUNK_BYTES / (4 * bytes) - 1;
        UNROLL for (int row = 0; row < AFTER_ROWS; ++row) {
            __local const uint4* staged = tile.staged + (spot.row + min(row, lastRow)) * TILE_PITCH;
            UNROLL for (int i = 0; i < channels; ++i) {
                quads[i] = getQuad(staged, min(spot.quad * channels + i, lastQuad), depth);
            }
            splitQuads(quads, 1, depth, channels, values + row * channels);
        }
        return;
    }
    const Plain image = joint.images[source - (source > AFTER_SOURCE)];
    __global const uchar* top = PLAIN_ROW(uchar, image, spot.at.y) + spot.at.x * channels * bytes;
    if (areWholeQuads(image, depth, channels, spot.at.x, spot.end.x)) {
        UNROLL for (int row = 0; row < AFTER_ROWS; ++row) {
            __global const uchar* first = top + min(row, lastRow) * image.step;
            UNROLL for (int i = 0; i < channels; ++i) {
                quads[i] = bytes == 1   ? (Quad)(((__global const uint*)first)[i], 0, 0, 0)
                           : bytes == 2 ? (Quad)(((__global const uint2*)first)[i], 0, 0)
                                        : ((__global const uint4*)first)[i];
            }
            splitQuads(quads, 1, depth, channels, values + row * channels);
        }
        return;
    }
    const int4 pixels = min((int4)(0, 1, 2, 3), (int4)(spot.end.x - 1 - spot.at.x));
    UNROLL for (int i = 0; i < AFTER_ROWS * channels; ++i) {
        __global const uchar* first = top + min(i / channels, lastRow) * image.step;
        const int4 samples = pixels * channels + i % channels;
        values[i] = (float4)(sampleAt(first, samples.x, depth), sampleAt(first, samples.y, depth),
                             sampleAt(first, samples.z, depth), sampleAt(first, samples.w, depth));
    }
}

INLINE void storeThroughJoint(Tile tile, Joint joint) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int2 corner = (int2)(tile.x / AFTER_CHANNELS, tile.y);
    const int2 end = corner + (int2)(tile.width / AFTER_CHANNELS, tile.rows);
    FOR_EACH_TASK(task, AFTER_QUADS * CEIL_DIV(tile.rows, AFTER_ROWS), AFTER_QUADS * CEIL_DIV(TILE_ROWS, AFTER_ROWS)) {
        const int quad = (uint)task % AFTER_QUADS;
        const int row = (uint)task / AFTER_QUADS * AFTER_ROWS;
        const Spot spot = {quad, row, corner + (int2)(4 * quad, row), end};
        if (spot.at.x < end.x) {
            after(joint, tile, spot);
        }
    }
}
