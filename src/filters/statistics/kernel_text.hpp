#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <opencv2/core.hpp>

/// Turning counters into statistics is little work, and nearly all in integers. So it is written
/// once, in what OpenCL C and C++ have in common, and the CPU runs it as a work-group of one
/// work-item.
namespace cv::oclfilters::kernel_text {

using uint = uint32_t;
using ulong = uint64_t;
using std::max;
using std::min;

constexpr int GROUP_SIZE = 1;
constexpr int ITEM = 0;
constexpr int DEPTH_8U = CV_8U;
constexpr int DEPTH_16S = CV_16S;
constexpr int DEPTH_32F = CV_32F;

inline void waitForGroup() {}

inline uint as_uint(float value) {
    Cv32suf word{};
    word.f = value;
    return word.u;
}

inline float as_float(uint bits) {
    Cv32suf word{};
    word.u = bits;
    return word.f;
}

inline float ratio(float a, float b) {
    return a / b;
}

inline float root(float x) {
    return std::sqrt(x);
}

using std::fma;
using std::isfinite;
using std::rint;

#define INLINE inline
#define UNROLL _Pragma("GCC unroll 16")
#define IN_BATCHES
#define GLOBAL
#define LOCAL
#include "statistics/counters.cl"
#include "statistics/wide.cl"
// This file uses the two above, so it must come after them.
#include "statistics/summaries.cl"
#undef INLINE
#undef UNROLL
#undef IN_BATCHES
#undef GLOBAL
#undef LOCAL

}  // namespace cv::oclfilters::kernel_text
