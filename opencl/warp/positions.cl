// Where each output pixel of a warp lies in the source. src/filters/warp/locator.cpp has the same
// arithmetic.

#define FIXED_POINT_MATRIX 0
#define FLOAT_MATRIX 1
#define FLOAT_PAIRS 2
#define FLOAT_PLANES 3
#define SHORT_PAIRS 4
#define SHORT_FRACTIONS 5

#define FAR 0x1p29f
#define STEPS (1 << STEP_BITS)

// See src/filters/warp/mapping.hpp.
typedef struct {
    long fixed[6];
    float high[9], low[9];
} BlockMatrix;

typedef struct {
    int2 pixel, step;
} Position;

// `whole` is a whole number, and `rest` is small.
INLINE Position positionOf(float2 whole, float2 rest) {
    const int2 steps = convert_int2_rte(fmin(fmax(rest, -0x1p16f), 0x1p16f) * STEPS);
    const Position position = {convert_int2(fmin(fmax(whole, -FAR), FAR)) + (steps >> STEP_BITS), steps & (STEPS - 1)};
    return position;
}

INLINE float3 product(const float* rows, float2 pixel) {
    return (float3)(fma(rows[0], pixel.x, fma(rows[1], pixel.y, rows[2])), fma(rows[3], pixel.x, fma(rows[4], pixel.y, rows[5])),
                    fma(rows[6], pixel.x, fma(rows[7], pixel.y, rows[8])));
}

// The quotient in floats is only an estimate, but its remainder is accurate.
INLINE Position inPerspective(BlockMatrix* matrix, int2 pixel) {
    const float3 high = product(matrix->high, convert_float2(pixel));
    const float3 low = product(matrix->low, convert_float2(pixel));
    const float reciprocal = quotient((float4)1.0f, (float4)(high.z + low.z)).x;
    const float2 whole = floor((high.xy + low.xy) * reciprocal);
    return positionOf(whole, (fma(-whole, high.zz, high.xy) + fma(-whole, low.zz, low.xy)) * reciprocal);
}

INLINE Position inFixedPoint(BlockMatrix* matrix, int x, int top, int row) {
    const long* m = matrix->fixed;
    // The rows of a work-item share the products.
    const long2 both = (long2)(m[0] * x + m[1] * top + m[2], m[3] * x + m[4] * top + m[5]) + (long2)(m[1], m[4]) * (long)row;
    const Position position = {convert_int2(both >> 32), convert_int2(both >> (32 - STEP_BITS) & (STEPS - 1))};
    return position;
}

INLINE Position inMaps(Plain first, Plain second, int2 pixel) {
    float2 position;
    if (POSITIONS == FLOAT_PAIRS) {
        position = vload2(pixel.x, PLAIN_ROW(const float, first, pixel.y));
    } else if (POSITIONS == FLOAT_PLANES) {
        position = (float2)(PLAIN_ROW(const float, first, pixel.y)[pixel.x], PLAIN_ROW(const float, second, pixel.y)[pixel.x]);
    } else {
        const int fractions = POSITIONS == SHORT_FRACTIONS ? PLAIN_ROW(const ushort, second, pixel.y)[pixel.x] : 0;
        position = convert_float2(vload2(pixel.x, PLAIN_ROW(const short, first, pixel.y))) +
                   (float2)(fractions & 31, fractions >> 5 & 31) * 0x1p-5f;
    }
    return positionOf(floor(position), position - floor(position));
}

// The position for the pixel that is `row` rows below `top`. `top` counts from the output's corner,
// which is at `start` in a matrix's block. `last` is the last pixel of a map.
INLINE Position positionAt(BlockMatrix* matrix, Plain first, Plain second, int2 start, int2 top, int row, int2 last) {
    const int2 pixel = top + (int2)(0, row);
    if (POSITIONS == FIXED_POINT_MATRIX) {
        return inFixedPoint(matrix, start.x + top.x, start.y + top.y, row);
    }
    if (POSITIONS == FLOAT_MATRIX) {
        return inPerspective(matrix, start + pixel);
    }
    Position position = inMaps(first, second, min(pixel, last));
    position.pixel += RELATIVE ? start + pixel : 0;
    return position;
}
