// Writes the output. Each work-group first stages a tile: it collects TILE_WIDTH samples by
// TILE_ROWS rows in local memory, in whatever order suits it. The tile then goes out in aligned
// chunks of 16 bytes, however the image's rows are aligned.
//
// With UNSTAGED, writeSample and writeShare go straight to the image, and storeTile does nothing.
// That suits a kernel that reads far more than it writes, or whose tile would crowd local memory.
// Such a kernel calls no other function that stages, has no joint after it, and gives neither 16F nor
// 64F.

#define DST_BYTES SAMPLE_BYTES(DST_DEPTH)
// With WIDENS, the tile holds floats and the image holds doubles.
#ifdef WIDENS
#define IMAGE_BYTES 8
#else
#define IMAGE_BYTES DST_BYTES
#endif
#ifdef UNSTAGED
#define IS_STAGED false
#else
#define IS_STAGED true
#endif
#define CHUNK_BYTES 16
#define TILE_CHUNKS CEIL_DIV(TILE_WIDTH * DST_BYTES, CHUNK_BYTES)

typedef struct {
    __global uchar* pixels;  // The tile's first sample.
    long step;
    int x, y;         // Where the tile lies in the output, in samples and rows.
    int width, rows;  // How much of the tile the output covers.
    __local uint4* staged;
} Tile;

#define TARGET_BUFFER(name) __global uchar* restrict name##Buffer, TargetLayout name##Layout

// Rows are TILE_PITCH chunks apart. The spare chunk lets a shifted read run past the last row.
#define DECLARE_TILE(tile, target)                                          \
    __local uint4 tile##Staged[IS_STAGED ? TILE_ROWS * TILE_PITCH + 1 : 1]; \
    Tile tile = groupTile(target##Buffer, target##Layout, tile##Staged)

// A group that writes several tiles in turn calls this for each.
INLINE Tile tileAt(__global uchar* buffer, TargetLayout layout, __local uint4* staged, int x, int y) {
    const Tile tile = {buffer + layout.offset + y * layout.step + x * IMAGE_BYTES,
                       layout.step,
                       x,
                       y,
                       min(layout.samples - x, TILE_WIDTH),
                       min(layout.rows - y, TILE_ROWS),
                       staged};
    return tile;
}

INLINE Tile groupTile(__global uchar* buffer, TargetLayout layout, __local uint4* staged) {
    return tileAt(buffer, layout, staged, get_group_id(0) * TILE_WIDTH, get_group_id(1) * TILE_ROWS);
}

INLINE void stageQuad(Tile tile, int quad, int row, float4 values) {
    __local uint4* samples = tile.staged + row * TILE_PITCH;
    if (DST_DEPTH == DEPTH_16F) {
        vstore_half4_rte(values, quad, (__local half*)samples);
    } else {
        putQuad(samples, quad, quadOf(values, DST_DEPTH), DST_DEPTH);
    }
}

INLINE void stageBits(Tile tile, int x, int row, uint bits) {
    __local uint4* samples = tile.staged + row * TILE_PITCH;
    if (DST_BYTES == 1) {
        ((__local uchar*)samples)[x] = bits;
    } else if (DST_BYTES == 2) {
        ((__local ushort*)samples)[x] = bits;
    } else {
        ((__local uint*)samples)[x] = bits;
    }
}

INLINE void writeSample(Tile tile, int x, int row, float value) {
    const uint bits = sampleBits(value, DST_DEPTH);
    if (IS_STAGED) {
        stageBits(tile, x, row, bits);
    } else {
        putSample(tile.pixels + row * tile.step, x, bits, DST_DEPTH);
    }
}

// A row of the tile is dealt out in shares of four samples. A staged share is a quad. An unstaged one
// is spread over the row, so that neighbouring work-items write neighbouring samples of the image.
INLINE int sampleOfShare(int share, int i) {
    return IS_STAGED ? 4 * share + i : share + i * (TILE_WIDTH / 4);
}

INLINE int sharesIn(Tile tile) {
    return IS_STAGED ? CEIL_DIV(tile.width, 4) : min(tile.width, TILE_WIDTH / 4);
}

INLINE void writeShare(Tile tile, int share, int row, float4 values) {
    if (IS_STAGED) {
        stageQuad(tile, share, row, values);
        return;
    }
    float samples[4];
    spread(values, samples);
    UNROLL for (int i = 0; i < 4; ++i) {
        if (sampleOfShare(share, i) < tile.width) {
            writeSample(tile, sampleOfShare(share, i), row, samples[i]);
        }
    }
}

// A row is a head of up to 15 bytes, whole aligned chunks, and a tail of up to 15 bytes.
INLINE void storeShiftedTile(Tile tile) {
    const int rowBytes = tile.width * DST_BYTES;
    FOR_EACH_TASK(task, tile.rows * TILE_CHUNKS, TILE_ROWS * TILE_CHUNKS) {
        const int row = task / TILE_CHUNKS;
        __global uchar* out = tile.pixels + row * tile.step;
        const int byte = (int)(-(size_t)out % CHUNK_BYTES) + task % TILE_CHUNKS * CHUNK_BYTES;
        if (byte + CHUNK_BYTES <= rowBytes) {
            __local const uint* words = (__local const uint*)(tile.staged + row * TILE_PITCH) + byte / 4;
            *(__global uint4*)(out + byte) =
                (uint4)(straddle(words[0], words[1], byte), straddle(words[1], words[2], byte),
                        straddle(words[2], words[3], byte), straddle(words[3], words[4], byte));
        }
    }
    FOR_EACH_TASK(task, tile.rows * CHUNK_BYTES, TILE_ROWS * CHUNK_BYTES) {
        const int row = (uint)task / CHUNK_BYTES;
        const int byte = (uint)task % CHUNK_BYTES;
        __local const uchar* staged = (__local const uchar*)(tile.staged + row * TILE_PITCH);
        __global uchar* out = tile.pixels + row * tile.step;
        const int head = min((int)(-(size_t)out % CHUNK_BYTES), rowBytes);
        const int tailByte = head + ((rowBytes - head) & -CHUNK_BYTES) + byte;
        if (byte < head) {
            out[byte] = staged[byte];
        }
        if (tailByte < rowBytes) {
            out[tailByte] = staged[tailByte];
        }
    }
}

// The floats are finite and none is denormal, so moving their bits turns them into doubles.
INLINE void storeWidenedTile(Tile tile) {
    const uint EXPONENT_BIAS = (1023 - 127) << 20;
    FOR_EACH_TASK(task, tile.rows * TILE_WIDTH, TILE_ROWS * TILE_WIDTH) {
        const int row = (uint)task / TILE_WIDTH;
        const int x = (uint)task % TILE_WIDTH;
        if (x < tile.width) {
            const uint bits = ((__local const uint*)(tile.staged + row * TILE_PITCH))[x];
            const uint magnitude = bits & INT_MAX;
            const uint high = (bits - magnitude) | (magnitude != 0 ? (magnitude >> 3) + EXPONENT_BIAS : 0);
            ((__global uint2*)(tile.pixels + row * tile.step))[x] = (uint2)(bits << 29, high);
        }
    }
}

INLINE void storeStagedTile(Tile tile) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (IMAGE_BYTES > DST_BYTES) {
        storeWidenedTile(tile);
        return;
    }
    const bool whole = TILE_WIDTH * DST_BYTES % CHUNK_BYTES == 0 && tile.width == TILE_WIDTH;
    if (!whole || ((size_t)tile.pixels | tile.step) % CHUNK_BYTES != 0) {
        storeShiftedTile(tile);
        return;
    }
    UNROLL for (int first = 0; first < TILE_ROWS * TILE_CHUNKS; first += GROUP_SIZE) {
        const uint task = first + get_local_id(0);
        const int row = task / TILE_CHUNKS;
        const int chunk = task % TILE_CHUNKS;
        if (row < tile.rows) {
            ((__global uint4*)(tile.pixels + row * tile.step))[chunk] = tile.staged[row * TILE_PITCH + chunk];
        }
    }
}

// Every work-item of the group calls storeTile as its last step. Any kernel that stages its tile can
// have a joint after it: see pipeline/after.cl.
#ifdef AFTER_SOURCE
#include "common/joint.cl"
INLINE void storeThroughJoint(Tile tile, Joint joint);
#define TARGET_PARAMETERS(name) TARGET_BUFFER(name), JOINT_PARAMETERS
#define storeTile(tile) storeThroughJoint(tile, JOINT)
#else
#define TARGET_PARAMETERS TARGET_BUFFER
#define storeTile(tile) (IS_STAGED ? storeStagedTile(tile) : (void)0)
#endif
