// An image or a table that a kernel reads or writes as it lies, with no border.

#ifndef PLAIN_CL
#define PLAIN_CL

typedef struct {
    __global uchar* pixels;
    long step;
    int samples, rows;
} Plain;

#define PLAIN_PARAMETERS(name) __global uchar* name##Buffer, TargetLayout name##Layout
#define PLAIN(name) plainOf(name##Buffer, name##Layout)
#define PLAIN_ROW(Type, image, y) ((__global Type*)((image).pixels + (y) * (image).step))

INLINE Plain plainOf(__global uchar* buffer, TargetLayout layout) {
    const Plain image = {buffer + layout.offset, layout.step, layout.samples, layout.rows};
    return image;
}

INLINE float sampleAt(__global const uchar* row, long index, int depth) {
    switch (depth) {
    case DEPTH_8U:
        return row[index];
    case DEPTH_16U:
        return ((__global const ushort*)row)[index];
    case DEPTH_16S:
        return ((__global const short*)row)[index];
    default:
        return ((__global const float*)row)[index];
    }
}

#endif
