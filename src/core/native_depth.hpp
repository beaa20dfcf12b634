#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// Whether kernels, vector loops and formulas take samples of this depth as they are.
constexpr bool isNativeDepth(int depth) {
    return depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F;
}

}  // namespace cv::oclfilters
