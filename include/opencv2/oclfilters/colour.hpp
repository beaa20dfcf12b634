#ifndef OPENCV_OCLFILTERS_COLOUR_HPP
#define OPENCV_OCLFILTERS_COLOUR_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "opencv2/oclfilters/hint.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief How a video frame's luma and chroma stand for colours.

Unless its name ends in FULL, a standard has luma from 16 to 235 and chroma from 16 to 240.
*/
enum YuvStandard {
    YUV_BT601,  //!< Standard definition, and the only one that imgproc knows.
    YUV_BT709,  //!< High definition.
    YUV_BT2020,
    YUV_BT601_FULL,  //!< JPEG, and most phone cameras.
    YUV_BT709_FULL
};

namespace detail {
CV_EXPORTS void cvtColor(InputArray src, OutputArray dst, int code, int dstCn);
CV_EXPORTS void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                                 int standard);
CV_EXPORTS void LUT(InputArray src, InputArray lut, OutputArray dst);
}  // namespace detail

// These are templates for the reason that resize.hpp gives.

/** @brief Converts colours, with the arguments and the units of cv::cvtColor.

Channel order, alpha, gray, HSV, HLS, YCrCb, YUV, XYZ and Lab run on both backends, and so do frames
in NV12, NV21, I420, YV12, YUY2, YVYU and UYVY. Any other code goes to imgproc on the CPU. Results
are within 0.6 level of the formula on 8U, and 1e-4 of each channel's range on other depths.
*/
template <int = 0>
void cvtColor(InputArray src, OutputArray dst, int code, int dstCn = 0,
              AlgorithmHint /*hint*/ = ALGO_HINT_DEFAULT) {
    detail::cvtColor(src, dst, code, dstCn);
}

/** @brief Converts an NV12 or NV21 frame, with the arguments of cv::cvtColorTwoPlane.

@param src1 The luma plane, of type CV_8UC1.
@param src2 The chroma plane, of type CV_8UC2, half as wide and half as tall as the luma.
@param standard One of YuvStandard.
*/
template <int = 0>
void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                      int standard = YUV_BT601) {
    detail::cvtColorTwoPlane(src1, src2, dst, code, standard);
}

/** @overload */
template <int = 0>
void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                      AlgorithmHint /*hint*/, int standard = YUV_BT601) {
    detail::cvtColorTwoPlane(src1, src2, dst, code, standard);
}

/** @brief Replaces each sample by its entry in a table, with the arguments of cv::LUT.

@param lut 256 entries for an 8-bit image, or 65536 for a 16-bit one. It has any depth, and one
channel or as many as the image.
*/
template <int = 0>
void LUT(InputArray src, InputArray lut, OutputArray dst) {
    detail::LUT(src, lut, dst);
}

#ifdef OPENCV_BINDING_PARSER
CV_EXPORTS_W void cvtColor(InputArray src, OutputArray dst, int code, int dstCn = 0);
CV_EXPORTS_W void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                                   int standard = YUV_BT601);
CV_EXPORTS_W void LUT(InputArray src, InputArray lut, OutputArray dst);
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
