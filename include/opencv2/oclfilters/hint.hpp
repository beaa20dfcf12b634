#ifndef OPENCV_OCLFILTERS_HINT_HPP
#define OPENCV_OCLFILTERS_HINT_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR < 11
/** @brief Stands in for cv::AlgorithmHint, which came with OpenCV 4.11.

Functions take a hint where imgproc's do. The hint changes nothing, since each function has only one
answer.
*/
enum AlgorithmHint { ALGO_HINT_DEFAULT, ALGO_HINT_ACCURATE, ALGO_HINT_APPROX };
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
