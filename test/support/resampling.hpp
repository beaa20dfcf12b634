#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfilters::test::reference {

/// The formula of a method of resize, as two dense matrices of weights in double precision. With no
/// `factor`, it comes from the sizes.
Mat resized(const Mat& image, Size size, int method, Size2d factor = {});

}  // namespace cv::oclfilters::test::reference
