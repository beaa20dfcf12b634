#pragma once

#include <memory>
#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

constexpr double MAX_GAUSSIAN_SIGMA = 2000;

/// Checks the sigmas of a blur with this ksize. sigmaY is sigmaX, unless it is above zero.
Size2d gaussianSigma(const Arguments& arguments, double sigmaX, double sigmaY, Size ksize = {});

/// The weights that imgproc gives a Gaussian of this odd size, when it has no sigma.
std::vector<double> gaussianOfSide(int side);

/// The untruncated Gaussian, as accurate as an image of `accuracyDepth` needs.
std::unique_ptr<Operation> makeGaussian(Size2d sigma, int accuracyDepth, int outputType);

}  // namespace cv::oclfilters
