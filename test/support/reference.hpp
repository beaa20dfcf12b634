#pragma once

#include <optional>
#include <vector>

#include <opencv2/core.hpp>

/// The filters' formulas, as plain loops in double precision. Results are 64F.
namespace cv::oclfilters::test::reference {

/// `weights` are those of the first three channels.
Mat gray(const Mat& image, Vec3d weights);

/// Each pixel is the one at `offset` from it. This one keeps the image's type.
Mat shifted(const Mat& image, Point offset, int border);

Mat correlate(const Mat& image, const Mat& kernel, int border, Point anchor = {-1, -1},
              double delta = 0);

Mat separable(const Mat& image, const Mat& kernelX, const Mat& kernelY, int border,
              Point anchor = {-1, -1}, double delta = 0);

/// Cut off at 7 sigma, where the weight beyond is under 1e-11.
Mat gaussian(const Mat& image, Size2d sigma, int border);

/// The value of one rank among the pixels under an element, where 0 is the least, 0.5 the median
/// and 1 the greatest. NaN ranks last, and -0 before 0. `blank` lies beyond a constant border; with
/// none, those taps do not count. This one keeps the image's type.
Mat ranked(const Mat& image, const Mat& element, double rank, int border, Point anchor = {-1, -1},
           const std::optional<Scalar>& blank = Scalar());

Mat bilateral(const Mat& image, int radius, double sigmaColor, double sigmaSpace, int border);

}  // namespace cv::oclfilters::test::reference
