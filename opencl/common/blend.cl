// Part of target.cl, for a kernel that ends in a formula. See src/ocl/blend.hpp.
//
// The staged tile starts out as the base image, and each value is blended with the sample that it
// replaces. So the formula costs no local memory, and the base is read in whole chunks.

typedef WEIGHTS(BLEND_PARAMETERS) Parameters;

// Generated, and appended to the program.
INLINE float4 blend(float4 filtered, float4 base, Parameters parameters);

// The whole group calls this.
INLINE void stageBase(__local uint4* staged, __global const uchar* first, long step, int rowBytes, int rows) {
    if (((size_t)first | step | rowBytes) % CHUNK_BYTES == 0) {
        UNROLL for (int round = 0; round < TILE_ROWS * TILE_CHUNKS; round += GROUP_SIZE) {
            const uint task = round + get_local_id(0);
            const int row = task / TILE_CHUNKS;
            const int chunk = task % TILE_CHUNKS;
            if (row < rows && chunk * CHUNK_BYTES < rowBytes) {
                staged[row * TILE_PITCH + chunk] = ((__global const uint4*)(first + row * step))[chunk];
            }
        }
    } else {
        FOR_EACH_TASK(word, CEIL_DIV(rowBytes, 4), 4 * TILE_CHUNKS) {
            // The clamps stand in for conditions, so that the loads are all in flight at once.
            const int4 bytes = min(4 * word + (int4)(0, 1, 2, 3), (int4)(rowBytes - 1));
            UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
                __global const uchar* from = first + min(row, rows - 1) * step;
                ((__local uchar4*)(staged + row * TILE_PITCH))[word] =
                    (uchar4)(from[bytes.x], from[bytes.y], from[bytes.z], from[bytes.w]);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE float4 stagedSample(__local const uint4* samples, int x) {
    switch (DST_DEPTH) {
    case DEPTH_8U:
        return ((__local const uchar*)samples)[x];
    case DEPTH_16U:
        return ((__local const ushort*)samples)[x];
    case DEPTH_16S:
        return ((__local const short*)samples)[x];
    default:
        return ((__local const float*)samples)[x];
    }
}
