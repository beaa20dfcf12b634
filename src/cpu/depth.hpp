#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <opencv2/core.hpp>

namespace cv::oclfilters::cpu {

/// Calls `visit` with a value of the sample type of 8U, 16U or 16S.
template <class Visit>
void withIntegerSample(int depth, const Visit& visit) {
    switch (depth) {
    case CV_8U:
        return visit(uint8_t{});
    case CV_16U:
        return visit(uint16_t{});
    default:
        return visit(int16_t{});
    }
}

/// As withIntegerSample, and 32F too.
template <class Visit>
void withNativeSample(int depth, const Visit& visit) {
    if (depth == CV_32F) {
        visit(float{});
    } else {
        withIntegerSample(depth, visit);
    }
}

/// As withNativeSample, and 64F too.
template <class Visit>
void withSample(int depth, const Visit& visit) {
    if (depth == CV_64F) {
        visit(double{});
    } else {
        withNativeSample(depth, visit);
    }
}

/// Calls `visit` with an unsigned integer as wide as a sample of any depth.
template <class Visit>
void withBits(int depth, const Visit& visit) {
    switch (CV_ELEM_SIZE1(depth)) {
    case 1:
        return visit(uint8_t{});
    case 2:
        return visit(uint16_t{});
    case 4:
        return visit(uint32_t{});
    default:
        return visit(uint64_t{});
    }
}

/// Calls `visit` with a value of the type in which sums between these depths are computed.
template <class Visit>
void withSum(int srcDepth, int dstDepth, const Visit& visit) {
    if (srcDepth == CV_64F || dstDepth == CV_64F) {
        visit(double{});
    } else {
        visit(float{});
    }
}

/// Rounds to even and saturates, and turns NaN into 0. Unlike cv::saturate_cast, it is right for
/// values beyond the range of int.
template <class Sample>
Sample toSample(double value) {
    if constexpr (std::is_integral_v<Sample>) {
        using Limits = std::numeric_limits<Sample>;
        const double clamped = std::clamp<double>(value, Limits::min(), Limits::max());
        return std::isnan(value) ? Sample{} : static_cast<Sample>(cvRound(clamped));
    } else {
        return static_cast<Sample>(value);
    }
}

/// What an image of this depth holds after the value is stored in it.
inline double asStored(double value, int depth) {
    withSample(depth, [&](auto sample) { value = toSample<decltype(sample)>(value); });
    return value;
}

}  // namespace cv::oclfilters::cpu
