#pragma once

#include <opencv2/core.hpp>

/// A median can be found bit by bit, from how many of the window's keys lie below a guess. That
/// takes many comparisons, but each serves a whole vector of pixels, which a histogram cannot do.
namespace cv::oclfilters::cpu {

/// With wider windows, or with the 32 bits of a float, a sliding histogram is faster.
constexpr int MAX_BISECTED_SIDE = 11;

/// `keys` has integers: the output's pixels and their halo.
void bisectMedians(int side, const Mat& keys, const Mat& output);

}  // namespace cv::oclfilters::cpu
