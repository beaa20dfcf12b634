#pragma once

#include <array>
#include <string>

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

namespace cv::oclfilters::test {

inline constexpr std::array BORDERS{BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP,
                                    BORDER_REFLECT_101};

/// Fills the depth's whole range, or -1000 to 1000 for floats. The arguments are the seed.
Mat randomImage(Size size, int type, int seed = 0);

/// The 8UC1 image (7x^2 + 13y^2 + 29xy + 31x + 17y) mod 251.
Mat patternImage(Size size);

/// As randomImage, but a float image also has many NaNs, infinities and zeros of both signs.
Mat hostileImage(Size size, int type);

/// 32x32 of 1.0, with `value` at (8, 8).
Mat onesAround(float value);

Mat converted(const Mat& image, int depth);
UMat uploaded(const Mat& image);
Mat downloaded(const UMat& image);

double largestMagnitude(const Mat& image);
int countNaNs(const Mat& image);

/// Any NaN equals any other. A failure names the first sample that differs.
testing::AssertionResult sameBytes(const Mat& actual, const Mat& expected);

/// Compares with 64F values, saturated to the actual image's depth but not rounded.
testing::AssertionResult within(double tolerance, const Mat& actual, const Mat& exact);

/// Such as "8UC3", for the names of tests.
std::string nameOfType(int type);

}  // namespace cv::oclfilters::test
