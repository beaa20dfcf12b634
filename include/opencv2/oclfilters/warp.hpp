#ifndef OPENCV_OCLFILTERS_WARP_HPP
#define OPENCV_OCLFILTERS_WARP_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "opencv2/oclfilters/hint.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

namespace detail {
CV_EXPORTS void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags,
                           int borderMode, const Scalar& borderValue);
CV_EXPORTS void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize,
                                int flags, int borderMode, const Scalar& borderValue);
CV_EXPORTS void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2,
                      int interpolation, int borderMode, const Scalar& borderValue);
}  // namespace detail

// These are templates for the reason that resize.hpp gives.

/** @name Warps
Positions are within 1/512 pixel of the formula's, and 8-bit results within 1 level. A region is
treated as a whole image, as in imgproc, and a side may exceed 32767. A position that is not finite
counts as far outside the image.

With BORDER_TRANSPARENT, a pixel of dst stays as it is unless its position, rounded down, lies in
src. INTER_NEAREST rounds to the nearest instead.
@{ */

/** @brief Takes the arguments of cv::warpAffine. A singular matrix is refused. */
template <int = 0>
void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags = INTER_LINEAR,
                int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar(),
                AlgorithmHint /*hint*/ = ALGO_HINT_DEFAULT) {
    detail::warpAffine(src, dst, M, dsize, flags, borderMode, borderValue);
}

/** @brief Takes the arguments of cv::warpPerspective. A singular matrix is refused. */
template <int = 0>
void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize,
                     int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                     const Scalar& borderValue = Scalar(),
                     AlgorithmHint /*hint*/ = ALGO_HINT_DEFAULT) {
    detail::warpPerspective(src, dst, M, dsize, flags, borderMode, borderValue);
}

/** @brief Takes the arguments of cv::remap, with float or fixed-point maps. */
template <int = 0>
void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2, int interpolation,
           int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar(),
           AlgorithmHint /*hint*/ = ALGO_HINT_DEFAULT) {
    detail::remap(src, dst, map1, map2, interpolation, borderMode, borderValue);
}

//! @}

#ifdef OPENCV_BINDING_PARSER
CV_EXPORTS_W void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize,
                             int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                             const Scalar& borderValue = Scalar());
CV_EXPORTS_W void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize,
                                  int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                                  const Scalar& borderValue = Scalar());
CV_EXPORTS_W void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2,
                        int interpolation, int borderMode = BORDER_CONSTANT,
                        const Scalar& borderValue = Scalar());
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
