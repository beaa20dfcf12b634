#pragma once

#include "backends.hpp"

/// What the tests of several filters share.
namespace cv::oclfilters::test {

/// Random weights of both signs, whose magnitudes sum to 1.
inline Mat randomKernel(Size size) {
    const Mat weights = randomImage(size, CV_32F, 5);
    return weights / norm(weights, NORM_L1);
}

/// The documented error of a kernel whose weights' magnitudes sum to 1.
inline double linearTolerance(const Mat& image, const Mat& result) {
    const double rounding = result.depth() < CV_32F ? 0.5 : 0;
    return rounding + 1e-5 * largestMagnitude(image);
}

/// Smaller than a kernel, one tile, and past a tile in each direction.
inline std::vector<Size> awkwardSizes() {
    return {{1, 1}, {2, 5}, {7, 1}, {37, 35}, {1043, 19}};
}

}  // namespace cv::oclfilters::test
