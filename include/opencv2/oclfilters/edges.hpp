#ifndef OPENCV_OCLFILTERS_EDGES_HPP
#define OPENCV_OCLFILTERS_EDGES_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief Smooths src and keeps the edges of a guide, with the arguments of ximgproc's
guidedFilter.

Its cost grows only slowly with the radius. On 8U it is within 1 level of the formula if eps is at
least 1. On other depths it is within 1e-3 M if eps is at least 1e-4 M^2, where M is the largest
magnitude. A region is treated as a whole image, and the border is BORDER_REFLECT.

@param guide An image of the same size as src, with 1 to 4 channels.
@param eps Detail whose variance is below this is smoothed away.
*/
CV_EXPORTS_W void guidedFilter(InputArray guide, InputArray src, OutputArray dst, int radius,
                               double eps, int dDepth = -1);

namespace detail {
CV_EXPORTS void Canny(InputArray image, OutputArray edges, double threshold1, double threshold2,
                      int apertureSize, bool L2gradient);
CV_EXPORTS void Canny(InputArray dx, InputArray dy, OutputArray edges, double threshold1,
                      double threshold2, bool L2gradient);
}  // namespace detail

// These are templates for the reason that resize.hpp gives.

/** @brief Takes the arguments of cv::Canny, and gives exactly its edges. */
template <int = 0>
void Canny(InputArray image, OutputArray edges, double threshold1, double threshold2,
           int apertureSize = 3, bool L2gradient = false) {
    detail::Canny(image, edges, threshold1, threshold2, apertureSize, L2gradient);
}

/** @brief Finds Canny's edges from the image's two derivatives, which have depth CV_16S. */
template <int = 0>
void Canny(InputArray dx, InputArray dy, OutputArray edges, double threshold1, double threshold2,
           bool L2gradient = false) {
    detail::Canny(dx, dy, edges, threshold1, threshold2, L2gradient);
}

#ifdef OPENCV_BINDING_PARSER
CV_EXPORTS_W void Canny(InputArray image, OutputArray edges, double threshold1, double threshold2,
                        int apertureSize = 3, bool L2gradient = false);
CV_EXPORTS_W void Canny(InputArray dx, InputArray dy, OutputArray edges, double threshold1,
                        double threshold2, bool L2gradient = false);
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
