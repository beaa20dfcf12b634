// Turns the sum of a box into a sample. src/filters/box/box_cpu.cpp has the same arithmetic, and
// explains it. The including program defines the type Sum.

#define NO_DIVISION 0
#define ESTIMATED 2
#define ROUNDER 0x1.8p23f

typedef struct {
    int area;
    float inverse;
} Divisor;

INLINE uint saturatedBits(Sum value) {
    switch (DST_DEPTH) {
    case DEPTH_8U:
        return convert_uchar_sat(value);
    case DEPTH_16U:
        return convert_ushort_sat(value);
    case DEPTH_16S:
        return convert_short_sat(value);
    case DEPTH_32S:
        return convert_int_sat(value);
    default:
        return as_uint(convert_float_rte(value));
    }
}

INLINE uint boxBits(Sum sum, Divisor divisor) {
    if (DIVISION == NO_DIVISION) {
        return saturatedBits(sum);
    }
    const int estimate = as_int(convert_float_rte(sum) * divisor.inverse + ROUNDER) - as_int(ROUNDER);
    if (DIVISION == ESTIMATED) {
        return estimate;
    }
    const int rest = (uint)sum - (uint)estimate * divisor.area;
    if (DST_DEPTH == DEPTH_32F) {
        return as_uint(estimate + rest * divisor.inverse);
    }
    const int limit = (divisor.area - (estimate & 1)) >> 1;
    const int mean = estimate + (rest > limit) - (rest < -limit);
    return DST_DEPTH == SRC_DEPTH ? mean : saturatedBits(mean);
}
