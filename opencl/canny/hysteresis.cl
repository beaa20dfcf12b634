// See Hysteresis in src/filters/canny/canny.hpp. It takes three launches, however long an edge is.
//
// The weak edges form sets, as trees in which each pixel names a parent with a lower number. Number
// 0 stands for all the strong edges, and a pixel's number is its index in the image plus 1. Only
// the parents of weak edges are ever touched. A work-item owns a quad in each of the tile's rows.

#define COLUMN_ROWS TILE_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"

#define WEAK_EDGE 1
#define STRONG_EDGE 255
#define STRONG_SET 0

#define PLANT 0  // Gives each weak edge its first parent.
#define JOIN 1   // Joins the trees that touch.
#define KEEP 2   // Writes the strong edges, and the weak ones in the strong set.

typedef volatile __global uint* Parents;

INLINE uint numberOf(Source marks, int2 pixel) {
    return (uint)pixel.y * marks.layout.x.count + pixel.x + 1;
}

// Other work-items change the trees meanwhile, so even a read is atomic.
INLINE uint parentOf(Parents parents, uint number) {
    return number == STRONG_SET ? STRONG_SET : atomic_or(parents + number - 1, 0);
}

// It halves the path as it goes, which keeps a long edge from costing the square of its length.
INLINE uint rootOf(Parents parents, uint number) {
    for (uint parent = parentOf(parents, number); parent != number; parent = parentOf(parents, number)) {
        const uint grandparent = parentOf(parents, parent);
        if (grandparent == parent) {
            return parent;
        }
        atomic_min(parents + number - 1, grandparent);
        number = grandparent;
    }
    return number;
}

INLINE void join(Parents parents, uint a, uint b) {
    do {
        a = rootOf(parents, a);
        b = rootOf(parents, b);
    } while (a != b && atomic_cmpxchg(parents + max(a, b) - 1, max(a, b), min(a, b)) != max(a, b));
}

INLINE uint markAt(Source marks, int2 pixel) {
    const bool isInside = axisHolds(marks.layout.x, pixel.x) && axisHolds(marks.layout.y, pixel.y);
    return isInside ? marks.pixels[pixel.y * marks.layout.step + pixel.x] : 0;
}

// A link names what a weak edge is joined with: the strong set, or a place in the 3x3 pixels around
// it, counted row by row. So a lower link leads to a lower number.
#define TO_STRONG (-1)
#define TO_ITSELF 4

INLINE int2 stepOf(int link) {
    return (int2)(link % 3 - 1, link / 3 - 1);
}

INLINE uint numberOfLink(Source marks, int2 pixel, int link) {
    return link == TO_STRONG ? STRONG_SET : numberOf(marks, pixel + stepOf(link));
}

// Each pair of neighbours is joined by the later of the two. The one above touches the other three
// earlier ones, and the left one touches the top left one, so links to two weak edges are enough.
// There may also be one to the strong set. The lowest comes first and gives the parent, the others
// are left to JOIN, and any that is not needed is TO_ITSELF.
INLINE int3 linksOf(Source marks, int2 pixel) {
    uint strongest = 0;
    int weak[9];
    UNROLL for (int link = 0; link < 9; ++link) {
        const uint mark = markAt(marks, pixel + stepOf(link));
        strongest |= mark;
        weak[link] = mark == WEAK_EDGE ? link : TO_ITSELF;
    }
    const int topLeft = weak[0], above = weak[1], topRight = weak[2], left = weak[3];
    const int one = above != TO_ITSELF ? above : min(topLeft, left);
    const int other = above != TO_ITSELF ? TO_ITSELF : topRight;
    return strongest == STRONG_EDGE ? (int3)(TO_STRONG, one, other) : (int3)(min(one, other), max(one, other), TO_ITSELF);
}

INLINE int2 placeInTile(uint index) {
    return (int2)(index % TILE_WIDTH, index / TILE_WIDTH);
}

// The lowest links form trees with no atomic operation, and along a thin edge they are mostly the
// only ones. `next` holds those within the tile, where following them is cheap. The whole group
// calls this.
INLINE void plant(Source marks, Parents parents, int2 corner, __local const ushort* listed, uint count, __local ushort* next) {
    for (uint i = get_local_id(0); i < count; i += GROUP_SIZE) {
        const int2 inTile = placeInTile(listed[i]);
        const int link = linksOf(marks, corner + inTile).x;
        const int2 linked = inTile + stepOf(link);
        const bool isTileRoot = link == TO_STRONG || link == TO_ITSELF || linked.y < 0 || (uint)linked.x >= TILE_WIDTH;
        next[listed[i]] = isTileRoot ? listed[i] : linked.y * TILE_WIDTH + linked.x;
        if (isTileRoot) {
            parents[numberOf(marks, corner + inTile) - 1] = numberOfLink(marks, corner + inTile, link);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += GROUP_SIZE) {
        uint tileRoot = listed[i];
        while (next[tileRoot] != tileRoot) {
            tileRoot = next[tileRoot];
        }
        if (tileRoot != listed[i]) {
            parents[numberOf(marks, corner + placeInTile(listed[i])) - 1] = numberOf(marks, corner + placeInTile(tileRoot));
        }
    }
}

INLINE void joinOtherLinks(Source marks, Parents parents, int2 pixel) {
    const int3 links = linksOf(marks, pixel);
    ROLLED for (int i = 0; i < 2; ++i) {
        const int link = i == 0 ? links.y : links.z;
        if (link != TO_ITSELF) {
            join(parents, numberOfLink(marks, pixel, links.x), numberOfLink(marks, pixel, link));
        }
    }
}

// Only the last launch, KEEP, writes to the target. The others use it just for the size of the
// marks.
KERNEL void hysteresis(SOURCE_PARAMETERS(marks), __global uint* parents, TARGET_PARAMETERS(dst)) {
    const Source marks = SOURCE(marks);
    DECLARE_TILE(tile, dst);
    __local long rows[TILE_ROWS];
    // Weak edges lie close together, so the group lists them and then shares them out evenly.
    __local ushort listed[TILE_WIDTH * TILE_ROWS];
    __local ushort next[STAGE == PLANT ? TILE_WIDTH * TILE_ROWS : 1];
    __local uint count;
    locateRows(marks, tile.y, TILE_ROWS, rows);
    if (get_local_id(0) == 0) {
        count = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_TASK(quad, CEIL_DIV(tile.width, 4), TILE_WIDTH / 4) {
        Quad quads[TILE_ROWS];
        readColumn(marks, tile.x + 4 * quad, rows, quads);
        // Each weak edge sets the bit `row` of its own byte.
        uint weak = 0;
        UNROLL for (int row = 0; row < TILE_ROWS; ++row) {
            const uint own = quads[row].x & ~(quads[row].x >> 1) & 0x01010101;
            weak |= own << row;
            if (STAGE == KEEP) {
                putQuad(tile.staged + row * TILE_PITCH, quad, quads[row] ^ own, DEPTH_8U);
            }
        }
        for (; weak != 0; weak &= weak - 1) {
            const int bit = 31 - clz(weak & -weak);
            listed[atomic_inc(&count)] = bit % 8 * TILE_WIDTH + 4 * quad + bit / 8;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 corner = (int2)(marks.layout.startX + tile.x, marks.layout.startY + tile.y);
    if (STAGE == PLANT) {
        plant(marks, parents, corner, listed, count, next);
        return;
    }
    for (uint i = get_local_id(0); i < count; i += GROUP_SIZE) {
        const int2 inTile = placeInTile(listed[i]);
        const int2 pixel = corner + inTile;
        if (STAGE == JOIN) {
            joinOtherLinks(marks, parents, pixel);
        } else if (rootOf(parents, numberOf(marks, pixel)) == STRONG_SET) {
            stageBits(tile, inTile.x, inTile.y, STRONG_EDGE);
        }
    }
    if (STAGE == KEEP) {
        storeTile(tile);
    }
}
