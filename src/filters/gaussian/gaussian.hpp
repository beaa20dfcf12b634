#pragma once

#include <memory>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

constexpr double MAX_GAUSSIAN_SIGMA = 2000;

/// Checks the sigmas of a blur with this ksize. sigmaY is sigmaX, unless it is above zero.
Size2d gaussianSigma(const Arguments& arguments, double sigmaX, double sigmaY, Size ksize = {});

/// The untruncated Gaussian, as accurate as an image of `accuracyDepth` needs.
std::unique_ptr<Operation> makeGaussian(Size2d sigma, int accuracyDepth, int outputType);

}  // namespace cv::oclfilters
