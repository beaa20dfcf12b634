#ifndef OPENCV_OCLFILTERS_BILATERAL_HPP
#define OPENCV_OCLFILTERS_BILATERAL_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief Smooths an image but keeps its edges, with the arguments of cv::bilateralFilter.

The window is a disc, and the distance of two colours is the sum of their channels' absolute
differences. The result is within 1 level on 8U, and 1e-4 of the largest magnitude on other depths.

@param d The diameter, up to 1001. At zero or below, the radius is 1.5 sigmaSpace.
@param sigmaColor It is in the image's own units, such as 0 to 255. As in imgproc, a sigma of zero
or below means 1.
*/
CV_EXPORTS_W void bilateralFilter(InputArray src, OutputArray dst, int d, double sigmaColor,
                                  double sigmaSpace, int borderType = BORDER_DEFAULT);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
