// MinGW's fma and fmaf round more than once, so their results would differ from a device's. The
// linker takes these in their place. The loops for AVX2 use the instruction, and stay fast.

#ifdef __MINGW32__

#include <opencv2/core/softfloat.hpp>

extern "C" float fmaf(float a, float b, float c) {
    return mulAdd(cv::softfloat(a), cv::softfloat(b), cv::softfloat(c));
}

extern "C" double fma(double a, double b, double c) {
    return mulAdd(cv::softdouble(a), cv::softdouble(b), cv::softdouble(c));
}

#endif
