#ifndef OPENCV_OCLFILTERS_TONE_HPP
#define OPENCV_OCLFILTERS_TONE_HPP

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @brief Counts each channel's samples in equal bins, from `low` up to but not including `high`.

NaN is not counted, and a count stops at INT_MAX.

@param hist Gets a row for each bin and a column for each channel, of CV_32S.
@param bins From 1 to 2^20.
@param mask If given, CV_8UC1 of the image's size. Only pixels where it is not zero count.
*/
CV_EXPORTS_W void histogram(InputArray src, OutputArray hist, int bins, double low, double high,
                            InputArray mask = noArray());

/** @brief Equalises the contrast of each cell of a grid, as cv::createCLAHE does, to within 1
level.

It takes 8U and 16U, and treats each channel alone. A region is treated as a whole image.

@param clipLimit With 0 or less, the contrast is not limited.
*/
CV_EXPORTS_W void clahe(InputArray src, OutputArray dst, double clipLimit = 40,
                        Size tileGridSize = Size(8, 8));

namespace detail {
CV_EXPORTS double threshold(InputArray src, OutputArray dst, double thresh, double maxval,
                            int type);
CV_EXPORTS void adaptiveThreshold(InputArray src, OutputArray dst, double maxValue,
                                  int adaptiveMethod, int thresholdType, int blockSize, double C);
CV_EXPORTS void equalizeHist(InputArray src, OutputArray dst);
}  // namespace detail

// These are templates for the reason that resize.hpp gives.

/** @brief Takes the arguments of cv::threshold, and returns the threshold that it used.

THRESH_OTSU takes 8UC1 and 16UC1, and picks the lowest threshold that maximises the variance between
the classes. THRESH_TRIANGLE takes 8UC1. With either flag the call waits for the device, since it
must return the threshold that was picked.
*/
template <int = 0>
double threshold(InputArray src, OutputArray dst, double thresh, double maxval, int type) {
    return detail::threshold(src, dst, thresh, maxval, type);
}

/** @brief Takes the arguments of cv::adaptiveThreshold, and any depth and channel count.

Each sample is compared with what our blur or GaussianBlur gives.
*/
template <int = 0>
void adaptiveThreshold(InputArray src, OutputArray dst, double maxValue, int adaptiveMethod,
                       int thresholdType, int blockSize, double C) {
    detail::adaptiveThreshold(src, dst, maxValue, adaptiveMethod, thresholdType, blockSize, C);
}

/** @brief Gives the bytes of cv::equalizeHist. It takes 8U, and treats each channel alone. */
template <int = 0>
void equalizeHist(InputArray src, OutputArray dst) {
    detail::equalizeHist(src, dst);
}

#ifdef OPENCV_BINDING_PARSER
CV_EXPORTS_W double threshold(InputArray src, OutputArray dst, double thresh, double maxval,
                              int type);
CV_EXPORTS_W void adaptiveThreshold(InputArray src, OutputArray dst, double maxValue,
                                    int adaptiveMethod, int thresholdType, int blockSize, double C);
CV_EXPORTS_W void equalizeHist(InputArray src, OutputArray dst);
#endif

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
