// The tables in which a formula looks up its values.

#include "common/plain.cl"

typedef struct {
    __global const uchar* first;
    uint stride;  // In samples.
    int last, depth;
} Table;

// The image is one row or one column.
INLINE Table tableOf(Plain image, int depth, int channels) {
    const Table table = {image.pixels, image.rows == 1 ? channels : image.step / SAMPLE_BYTES(depth),
                         image.samples / channels * image.rows - 1, depth};
    return table;
}

INLINE Table constantTable(__global const float* constants, int first, int last) {
    const Table table = {(__global const uchar*)(constants + first), 1, last - first, DEPTH_32F};
    return table;
}

INLINE float entry(Table table, int channel, float place) {
    const uint index = min(convert_uint_sat_rte(place), (uint)table.last);
    return sampleAt(table.first, (ulong)index * table.stride + channel, table.depth);
}

INLINE float4 lookUp(Table table, int channel, float4 places) {
    return (float4)(entry(table, channel, places.x), entry(table, channel, places.y),
                    entry(table, channel, places.z), entry(table, channel, places.w));
}
