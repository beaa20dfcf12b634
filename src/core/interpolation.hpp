#pragma once

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "core/portable_math.hpp"

/// The weight of a pixel at the distance x.
namespace cv::oclfilters {

inline double cubic(double x, double a) {
    x = std::abs(x);
    return x < 1   ? ((a + 2) * x - (a + 3)) * x * x + 1
           : x < 2 ? a * (((x - 5) * x + 8) * x - 4)
                   : 0;
}

inline double lanczos(double x, int lobes) {
    const auto sinc = [](double t) { return t == 0 ? 1 : portable::sin(CV_PI * t) / (CV_PI * t); };
    return std::abs(x) < lobes ? sinc(x) * sinc(x / lobes) : 0;
}

}  // namespace cv::oclfilters
