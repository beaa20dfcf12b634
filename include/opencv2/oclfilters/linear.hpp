#ifndef OPENCV_OCLFILTERS_LINEAR_HPP
#define OPENCV_OCLFILTERS_LINEAR_HPP

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/gray.hpp"
#include "opencv2/oclfilters/hint.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief Correlates an image with a kernel, with the arguments of cv::filter2D.

Sums are floats, or doubles when either image is 64F. An integer kernel whose sums stay under 2^24
is exact. Every tap counts, zeros too: a NaN reaches exactly the outputs whose window holds it.

@param ddepth Any supported depth, or -1 for the depth of src.
@param kernel One channel, with sides of at most 32767.
*/
CV_EXPORTS_W void filter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                           Point anchor = Point(-1, -1), double delta = 0,
                           int borderType = BORDER_DEFAULT);

/** @brief Correlates with a row kernel and a column kernel, with the arguments of cv::sepFilter2D.

Nothing is rounded to an integer between the two passes. The rest is as in filter2D.
*/
CV_EXPORTS_W void sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                              InputArray kernelY, Point anchor = Point(-1, -1), double delta = 0,
                              int borderType = BORDER_DEFAULT);

/** @brief Blurs with a Gaussian, with the arguments of cv::GaussianBlur.

With a ksize, the weights are exactly those of cv::getGaussianKernel. With Size() for ksize, the
result is the untruncated Gaussian, to within 1 level on 8U and 2e-4 of the largest magnitude on
other depths, at a cost that hardly depends on sigma. The reach is then at most 6 sigma + 2, and
sigma is at most 2000.
*/
CV_EXPORTS_W void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX,
                               double sigmaY = 0, int borderType = BORDER_DEFAULT);

/** @overload */
template <int = 0>
void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX, double sigmaY,
                  int borderType, AlgorithmHint /*hint*/) {
    oclfilters::GaussianBlur(src, dst, ksize, sigmaX, sigmaY, borderType);
}

/** @brief Sums or averages a window, with the arguments of cv::boxFilter.

The cost grows only slowly with the window. An integer image is summed and divided exactly, and may
also have a ddepth of CV_32S. On floats, a NaN or a huge value reaches only the windows that hold
it.
*/
CV_EXPORTS_W void boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize,
                            Point anchor = Point(-1, -1), bool normalize = true,
                            int borderType = BORDER_DEFAULT);

/** @brief Averages a window, with the arguments of cv::blur. See boxFilter. */
CV_EXPORTS_W void blur(InputArray src, OutputArray dst, Size ksize, Point anchor = Point(-1, -1),
                       int borderType = BORDER_DEFAULT);

/** @brief Differentiates, with the arguments of cv::Sobel. ksize is odd and up to 31, or -1. */
CV_EXPORTS_W void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize = 3,
                        double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief Differentiates once, with the arguments of cv::Scharr. */
CV_EXPORTS_W void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy,
                         double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief Adds the second derivatives, with the arguments of cv::Laplacian. */
CV_EXPORTS_W void Laplacian(InputArray src, OutputArray dst, int ddepth, int ksize = 1,
                            double scale = 1, double delta = 0, int borderType = BORDER_DEFAULT);

/** @brief Adds amount times the detail, which is the image minus its unrounded Gaussian blur.

@param threshold A sample whose detail is smaller than this, in the image's units, stays as it is.
*/
CV_EXPORTS_W void unsharpMask(InputArray src, OutputArray dst, double sigma, double amount = 1,
                              double threshold = 0, int borderType = BORDER_DEFAULT);

/** @brief Applies the 3x3 kernel with 1 + 8 amount in the centre and -amount around it. */
CV_EXPORTS_W void sharpen(InputArray src, OutputArray dst, double amount = 1,
                          int borderType = BORDER_DEFAULT);

/** @brief Converts to gray and applies a kernel in one pass, with no rounding in between. */
CV_EXPORTS_W void grayFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                               int method = GRAY_BT601, int order = ORDER_BGR,
                               int borderType = BORDER_DEFAULT);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
