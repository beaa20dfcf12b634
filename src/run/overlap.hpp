#pragma once

#include <opencv2/core.hpp>

#include "ocl/image.hpp"

namespace cv::oclfilters {

/// Whether two images may share a byte. Exact for images with the same step.
bool overlap(const Mat& a, const Mat& b);
bool overlap(const UMat& a, const UMat& b);
bool overlap(const device::Image& a, const device::Image& b);

}  // namespace cv::oclfilters
