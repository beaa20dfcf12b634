#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfilters::cpu {

/// Replaces the samples of an 8-bit or 16-bit image by their entries in a table of any depth, on
/// OpenCV's threads. The table is one row, with one channel or with those of the image.
void lookUp(const Mat& image, const Mat& table, const Mat& output);

}  // namespace cv::oclfilters::cpu
