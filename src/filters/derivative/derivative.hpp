#pragma once

#include "core/arguments.hpp"
#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/separable.hpp"

namespace cv::oclfilters {

/// Sobel's kernels, or with a ksize of FILTER_SCHARR Scharr's.
Separable::Kernel derivativeKernel(const Arguments& arguments, int dx, int dy, int ksize,
                                   double scale = 1);

Filter2D::Kernel laplacianKernel(const Arguments& arguments, int ksize, double scale = 1);

/// Up to 3x3, one pass of the product is faster than two.
bool isFasterDense(const Separable::Kernel& kernel);
Filter2D::Kernel dense(const Separable::Kernel& kernel);

}  // namespace cv::oclfilters
