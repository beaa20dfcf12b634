// The arithmetic that all other kernels rely on. See src/ocl/vetting.cpp.

#include "common/prelude.cl"
#include "common/plain.cl"
#include "common/divide.cl"

INLINE float4 throughDepth(float4 values, int depth) {
    return quadFloats(quadOf(values, depth), depth);
}

KERNEL void answer(PLAIN_PARAMETERS(given), PLAIN_PARAMETERS(answers)) {
    const Plain given = PLAIN(given);
    const int quad = get_global_id(0);
    const float4 a = PLAIN_ROW(float4, given, 0)[quad];
    const float4 b = PLAIN_ROW(float4, given, 1)[quad];
    const float4 c = PLAIN_ROW(float4, given, 2)[quad];

    // Each work-item fetches the third operand for its neighbour.
    __local float4 fetched[GROUP_SIZE];
    fetched[get_local_id(0) ^ 1] = PLAIN_ROW(float4, given, 2)[quad ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);

    const float4 all[] = {fma(a, b, c),
                          a * b + c,
                          a + b,
                          quotient(a, b),
                          squareRoot(a),
                          throughDepth(a, DEPTH_8U),
                          throughDepth(a, DEPTH_16U),
                          throughDepth(a, DEPTH_16S),
                          convert_float4(as_int4(b)),
                          fetched[get_local_id(0)]};
    const Plain answers = PLAIN(answers);
    for (int row = 0; row < answers.rows; ++row) {
        PLAIN_ROW(float4, answers, row)[quad] = all[row];
    }
}
