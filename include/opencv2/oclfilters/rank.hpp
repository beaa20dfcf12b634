#ifndef OPENCV_OCLFILTERS_RANK_HPP
#define OPENCV_OCLFILTERS_RANK_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @name Rank filters
They are exact, and treat each channel alone. Floats rank as
-infinity < ... < -0 < +0 < ... < +infinity < NaN, so erode drops a NaN and dilate spreads it.
@{ */

/** @brief Takes the median of a square window. The default border is that of cv::medianBlur.

@param ksize Odd, and from 1 to 1001, for every depth and channel count.
*/
CV_EXPORTS_W void medianBlur(InputArray src, OutputArray dst, int ksize,
                             int borderType = BORDER_REPLICATE | BORDER_ISOLATED);

/** @brief Takes the minimum under an element, with the arguments of cv::erode.

A rectangle's cost grows only slowly with its size, and a disc's in step with its diameter.

@param kernel Its non-zero entries are the element. Empty means 3x3.
@param borderValue The pixel beyond a constant border. With the default, such pixels never affect
the result.
*/
CV_EXPORTS_W void erode(InputArray src, OutputArray dst, InputArray kernel,
                        Point anchor = Point(-1, -1), int iterations = 1,
                        int borderType = BORDER_CONSTANT,
                        const Scalar& borderValue = morphologyDefaultBorderValue());

/** @brief Takes the maximum under an element, with the arguments of cv::dilate. See erode. */
CV_EXPORTS_W void dilate(InputArray src, OutputArray dst, InputArray kernel,
                         Point anchor = Point(-1, -1), int iterations = 1,
                         int borderType = BORDER_CONSTANT,
                         const Scalar& borderValue = morphologyDefaultBorderValue());

/** @brief Applies one of cv::MorphTypes, with the arguments of cv::morphologyEx. See erode. */
CV_EXPORTS_W void morphologyEx(InputArray src, OutputArray dst, int op, InputArray kernel,
                               Point anchor = Point(-1, -1), int iterations = 1,
                               int borderType = BORDER_CONSTANT,
                               const Scalar& borderValue = morphologyDefaultBorderValue());

//! @}
//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
