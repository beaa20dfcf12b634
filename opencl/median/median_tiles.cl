// What the kernels of a sliding median share. See src/filters/median/median.hpp.
//
// The image is cut into square tiles, which overlap by the window's side less one. A plane is one
// channel of one tile, and the planes of a batch lie one after the other.

#define BINS 256

// The layout must match the one in src/filters/median/sliding_median_ocl.cpp.
typedef struct {
    int side;       // The side of the window.
    int tileShift;  // A tile's side is 2^tileShift.
    int tilesAcross, channels;
    int firstPlane, planes;
} Batch;

// The high word holds a sample's key, so that entries sort as their samples do. The low word holds
// the sample's place in its tile.
typedef long Entry;

INLINE Entry makeEntry(int key, int x, int y) {
    return upsample(key, (uint)(y << 16 | x));
}

INLINE int2 placeOf(Entry entry) {
    return (int2)((uint)entry & 0xffff, (uint)entry >> 16);
}
