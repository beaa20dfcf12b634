#pragma once

#include <opencv2/core.hpp>

/// A median can be found bit by bit, from how many of the window's keys lie below a guess. That
/// takes many comparisons, but each serves a whole vector of pixels, which a histogram cannot do.
namespace cv::oclfilters::cpu {

/// On bytes this takes half a sliding histogram's time at 9, and as long at 13. With the 32 bits of
/// a float it always takes longer.
constexpr int MAX_BISECTED_SIDE = 11;

/// Writes the median of each window to `output`. `keys` is 8U, 16U or 16S, and covers the output
/// and its halo.
void bisectMedians(int side, const Mat& keys, const Mat& output);

}  // namespace cv::oclfilters::cpu
