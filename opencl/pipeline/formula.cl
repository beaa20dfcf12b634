// The types and macros that generated kernels use. See src/pipeline/plan/formula.hpp.
//
// A kernel runs its stages in turn. In each, a work-item computes a column of ITEM_ROWS by four
// pixels, with a float4 for every value. Planes live in local memory and cover the window:
//
//     window   | MARGIN_QUADS | TILE_PIXELS | MARGIN_QUADS |   TILE_ROWS + 2 MARGIN_ROWS rows
//
// The first stage computes the whole window, and each later stage less of the halo around the tile.
// MARGIN_QUADS and MARGIN_ROWS are the size of that halo.

#define COLUMN_ROWS ITEM_ROWS

#include "common/prelude.cl"
#include "common/source.cl"
#include "common/target.cl"
#include "pipeline/arithmetic.cl"
#include "pipeline/pixels.cl"
#include "pipeline/tables.cl"

#define TILE_PIXELS (TILE_WIDTH / DST_CHANNELS)
#define WINDOW_QUADS (TILE_PIXELS / 4 + 2 * MARGIN_QUADS)
#define WINDOW_ROWS (TILE_ROWS + 2 * MARGIN_ROWS)

typedef WEIGHTS(PARAMETERS) Parameters;

// The whole image, as the layout of a source with no pixels.
typedef SourceLayout Frame;

// A plane has a spare quad at each end. Only pixels of the halo that no output needs read those.
typedef float4 Plane[1 + WINDOW_ROWS * WINDOW_QUADS + 1];

// A stage's last item may run past the window.
#define DECLARE_SOURCE(name, number, depth, channels)                                    \
    const Source name = {SOURCE_MEMBERS(name, depth, channels, ALIGNED_SOURCES >> number & 1)}; \
    __local long name##Rows[WINDOW_ROWS + ITEM_ROWS - 1];                                \
    locateRows(name, tile.y - MARGIN_ROWS, WINDOW_ROWS + ITEM_ROWS - 1, name##Rows)

typedef struct {
    int quad, row;  // The item's place in the window.
    int x, y;       // The item's place in the output.
    int rows;
} Item;

#define STAGE_QUADS(margin) (TILE_PIXELS / 4 + 2 * (margin).x)
#define STAGE_ROWS(margin) (TILE_ROWS + 2 * (margin).y)
#define STAGE_TASKS(margin) (STAGE_QUADS(margin) * CEIL_DIV(STAGE_ROWS(margin), ITEM_ROWS))

// Returns false for an item that is not needed, because the output ends inside the tile.
INLINE bool findItem(Tile tile, int2 margin, uint task, Item* item) {
    const int quad = (int)(task % STAGE_QUADS(margin)) - margin.x;
    const int top = task / STAGE_QUADS(margin) * ITEM_ROWS;
    item->quad = MARGIN_QUADS + quad;
    item->row = MARGIN_ROWS + top - margin.y;
    item->x = get_group_id(0) * TILE_PIXELS + 4 * quad;
    item->y = tile.y + top - margin.y;
    item->rows = STAGE_ROWS(margin) % ITEM_ROWS == 0 ? ITEM_ROWS : STAGE_ROWS(margin) - top;
    return 4 * (quad - margin.x) * DST_CHANNELS < tile.width;
}

#define FOR_EACH_ITEM(margin)                                       \
    FOR_EACH_TASK(task, STAGE_TASKS(margin), STAGE_TASKS(margin)) \
    if (findItem(tile, margin, task, &item))

#define FOR_EACH_ROW(row) UNROLL for (int row = 0; row < ITEM_ROWS; ++row) if (row < item.rows)

#define READ_SOURCE(name, channels)         \
    Quad name##Quads[channels * ITEM_ROWS]; \
    readColumns(name, item.x * channels, channels, name##Rows + item.row, name##Quads)

// Takes one row of what READ_SOURCE gave.
INLINE float4 channelOf(Source src, const Quad* quads, int channel) {
    float4 values[4];
    splitQuads(quads, ITEM_ROWS, src.depth, src.channels, values);
    return values[channel];
}

// Reads at an offset that lies outside the window. Neighbouring work-items share their loads
// through the cache.
static float4 readFar(Source src, int x, int y, int channel) {
    const long row = rowOffset(src, y);
    const int first = src.layout.startX + x;
    const bool inside = axisHolds(src.layout.x, first) && axisHolds(src.layout.x, first + 3);
    Quad quad = 0;
    UNROLL for (int i = 0; i < 4; ++i) {
        const int column = inside ? first + i - src.layout.x.origin : locate(src, src.layout.x, first + i);
        const int byte = (column * src.channels + channel) * SAMPLE_BYTES(src.depth);
        const bool blank = row == BLANK || column == BLANK;
        quad = shiftIn(quad, blank ? 0 : loadSample(src.pixels + row + byte, src.depth), src.depth);
    }
    return quadFloats(quad, src.depth);
}

INLINE float4 columnsOf(Frame frame, int x) {
    const int first = frame.startX + x;
    return (float4)(axisIndex(frame.x, first), axisIndex(frame.x, first + 1),
                    axisIndex(frame.x, first + 2), axisIndex(frame.x, first + 3));
}

INLINE float4 rowOf(Frame frame, int y) {
    return axisIndex(frame.y, frame.startY + y);
}

INLINE __local float4* planeQuad(__local Plane* plane, Item item, int row) {
    return *plane + 1 + (item.row + row) * WINDOW_QUADS + item.quad;
}

// `row` includes the offset down. The compiler shares loads between neighbouring offsets.
INLINE float4 readPlane(__local Plane* plane, Item item, int dx, int row) {
    __local const float4* quads = planeQuad(plane, item, row) + (dx >> 2);
    float pair[8];
    spread(quads[0], pair);
    spread(quads[dx % 4 != 0], pair + 4);
    return gather(pair + (dx & 3), 1);
}

INLINE void stagePixels(Tile tile, Item item, int row, const float4* channels) {
    float samples[4 * DST_CHANNELS];
    interleave(channels, DST_CHANNELS, samples);
    UNROLL for (int i = 0; i < DST_CHANNELS; ++i) {
        stageQuad(tile, (item.quad - MARGIN_QUADS) * DST_CHANNELS + i, item.row - MARGIN_ROWS + row,
                  gather(samples + 4 * i, 1));
    }
}

// Results after the first are written straight to their images, and not staged in a tile.
INLINE void writeFurther(Plain image, int depth, int channels, Item item, int row, const float4* values) {
    writePixels(image, depth, channels, (int2)(item.x, item.y + row), (int2)(image.samples / channels, image.rows), values);
}

// Gives a pixel outside the image its value by the border rule, if it lies between `low` and
// `high`. All three count from the window's first pixel, which is `corner` in the whole image.
INLINE void fillOutside(__local Plane* planes, int count, Frame frame, int2 corner, int2 low, int2 high, int2 pixel) {
    if (any(pixel < low) || any(pixel > high)) {
        return;
    }
    const int2 shown = (int2)(axisIndex(frame.x, corner.x + pixel.x), axisIndex(frame.y, corner.y + pixel.y));
    // The clamp changes only pixels that no output needs.
    const int2 from = clamp(shown - corner, low, high);
    UNROLL for (int i = 0; i < count; ++i) {
        __local float* values = (__local float*)(planes[i] + 1);
        values[pixel.y * 4 * WINDOW_QUADS + pixel.x] =
            frame.zeroOutside ? 0.0f : values[from.y * 4 * WINDOW_QUADS + from.x];
    }
}

// Ends a stage. Past the image's edge, its planes hold values that were computed from the sources'
// borders. That is right for BORDER_WRAP. For any other border, those values are replaced by
// applying the border rule to the planes themselves.
INLINE void applyBorder(__local Plane* planes, int count, Frame frame, Tile tile, int2 reach) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int2 whole = (int2)(frame.x.count, frame.y.count);
    const int2 inset = (int2)(4 * MARGIN_QUADS, MARGIN_ROWS);
    const int2 corner = (int2)(frame.startX + get_group_id(0) * TILE_PIXELS, frame.startY + tile.y) - inset;
    const int2 low = inset - reach;
    const int2 high = inset + (int2)(tile.width / DST_CHANNELS, tile.rows) + reach - 1;
    if (!frame.periodic && (any(corner + low < 0) || any(corner + high >= whole))) {
        FOR_EACH_TASK(task, 2 * reach.x * WINDOW_ROWS, 2 * reach.x * WINDOW_ROWS) {
            const int beyond = task / WINDOW_ROWS - reach.x;
            const int2 pixel = (int2)(beyond + (beyond < 0 ? 0 : whole.x) - corner.x, task % WINDOW_ROWS);
            if (axisHolds(frame.y, corner.y + pixel.y)) {
                fillOutside(planes, count, frame, corner, low, high, pixel);
            }
        }
        FOR_EACH_TASK(task, 8 * reach.y * WINDOW_QUADS, 8 * reach.y * WINDOW_QUADS) {
            const int beyond = task / (4 * WINDOW_QUADS) - reach.y;
            const int2 pixel = (int2)(task % (4 * WINDOW_QUADS), beyond + (beyond < 0 ? 0 : whole.y) - corner.y);
            fillOutside(planes, count, frame, corner, low, high, pixel);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
