#pragma once

#include <memory>

#include <opencv2/core.hpp>

#include "core/operation.hpp"

namespace cv::oclfilters {

constexpr double MAX_GAUSSIAN_SIGMA = 2000;

/// The untruncated Gaussian, as accurate as an image of `accuracyDepth` needs.
std::unique_ptr<Operation> makeGaussian(Size2d sigma, int accuracyDepth, int outputType);

}  // namespace cv::oclfilters
