// The tables in which a formula looks up its values.

#ifndef TABLES_CL
#define TABLES_CL

#include "common/plain.cl"

typedef struct {
    __global const uchar* first;
    uint stride;  // In samples.
    int last, depth;
} Entries;

// The image is one row or one column.
INLINE Entries entriesOf(Plain image, int depth, int channels) {
    const Entries table = {image.pixels, image.rows == 1 ? channels : image.step / SAMPLE_BYTES(depth),
                         image.samples / channels * image.rows - 1, depth};
    return table;
}

INLINE Entries constantEntries(__global const float* constants, int first, int last) {
    const Entries table = {(__global const uchar*)(constants + first), 1, last - first, DEPTH_32F};
    return table;
}

INLINE float entryAt(Entries table, int channel, float place) {
    const uint index = min(convert_uint_sat_rte(place), (uint)table.last);
    return sampleAt(table.first, (ulong)index * table.stride + channel, table.depth);
}

INLINE float4 lookUp(Entries table, int channel, float4 places) {
    return (float4)(entryAt(table, channel, places.x), entryAt(table, channel, places.y),
                    entryAt(table, channel, places.z), entryAt(table, channel, places.w));
}

#endif
