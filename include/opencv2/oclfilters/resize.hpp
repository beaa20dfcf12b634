#ifndef OPENCV_OCLFILTERS_RESIZE_HPP
#define OPENCV_OCLFILTERS_RESIZE_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief Methods of resize that do not alias, beside those of cv::InterpolationFlags.

The kernel widens with the reduction, and at the image's edge is cut off and normalised again. These
are the formulas of Pillow, and of torchvision with `antialias`.
*/
enum AntialiasedInterpolation {
    INTER_LINEAR_AA = 256,  //!< A triangle.
    INTER_CUBIC_AA,         //!< Keys's cubic with a = -0.5.
    INTER_LANCZOS3_AA
};

namespace detail {
CV_EXPORTS void resize(InputArray src, OutputArray dst, Size dsize, double fx, double fy,
                       int interpolation);
CV_EXPORTS void pyrDown(InputArray src, OutputArray dst, Size dstsize, int borderType);
CV_EXPORTS void pyrUp(InputArray src, OutputArray dst, Size dstsize, int borderType);
}  // namespace detail

// These are templates so that under `using namespace cv::oclfilters` an unqualified call still
// means imgproc's function, which wins the tie.

/** @brief Changes an image's size, with the arguments of cv::resize.

A region is treated as a whole image, as in imgproc. The nearest-neighbour methods are exact and
take any depth. INTER_LINEAR_EXACT gives imgproc's bytes on 8U and 16U. The others are within 0.6
level of their formula on 8U, and 1e-5 of the largest magnitude on other depths. A pixel whose
weight is zero is not read, so a NaN there does no harm.

@param interpolation One of cv::InterpolationFlags or of AntialiasedInterpolation.
*/
template <int = 0>
void resize(InputArray src, OutputArray dst, Size dsize, double fx = 0, double fy = 0,
            int interpolation = INTER_LINEAR) {
    detail::resize(src, dst, dsize, fx, fy, interpolation);
}

/** @brief Blurs and halves, with the arguments of cv::pyrDown. On integer images it gives the same
bytes as imgproc.
*/
template <int = 0>
void pyrDown(InputArray src, OutputArray dst, const Size& dstsize = Size(),
             int borderType = BORDER_DEFAULT) {
    detail::pyrDown(src, dst, dstsize, borderType);
}

/** @brief Doubles and blurs, with the arguments of cv::pyrUp. On integer images it gives the same
bytes as imgproc.

With an odd side in dstsize, OpenCV 4.6 may garble the last row or column, and this does not.
*/
template <int = 0>
void pyrUp(InputArray src, OutputArray dst, const Size& dstsize = Size(),
           int borderType = BORDER_DEFAULT) {
    detail::pyrUp(src, dst, dstsize, borderType);
}

#ifdef OPENCV_BINDING_PARSER
// The generator of bindings reads no templates.
CV_EXPORTS_W void resize(InputArray src, OutputArray dst, Size dsize, double fx = 0, double fy = 0,
                         int interpolation = INTER_LINEAR);
CV_EXPORTS_W void pyrDown(InputArray src, OutputArray dst, const Size& dstsize = Size(),
                          int borderType = BORDER_DEFAULT);
CV_EXPORTS_W void pyrUp(InputArray src, OutputArray dst, const Size& dstsize = Size(),
                        int borderType = BORDER_DEFAULT);
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
