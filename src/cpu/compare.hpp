#pragma once

#include <opencv2/core.hpp>

/// The loops of the thresholds, with the bytes of their formulas in src/graph/threshold_nodes.cpp.
/// `type` is one from THRESH_BINARY to THRESH_TOZERO_INV.
namespace cv::oclfilters::cpu {

/// On integers, `level` is a whole number.
void threshold(const Mat& image, double level, double maxval, int type, Mat output);

/// Thresholds each sample's difference from its mean, to a binary image.
void thresholdDifference(const Mat& image, const Mat& means, double level, double maxval, int type,
                         Mat output);

}  // namespace cv::oclfilters::cpu
