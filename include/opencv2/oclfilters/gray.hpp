#ifndef OPENCV_OCLFILTERS_GRAY_HPP
#define OPENCV_OCLFILTERS_GRAY_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

enum GrayMethod {
    GRAY_BT601,   //!< 0.299 R + 0.587 G + 0.114 B
    GRAY_BT709,   //!< 0.2126 R + 0.7152 G + 0.0722 B
    GRAY_AVERAGE  //!< (R + G + B) / 3
};

enum ChannelOrder { ORDER_BGR, ORDER_RGB };

/** @brief Converts an image to one gray channel of the same depth.

Channels past the third are ignored. With one channel, or two (gray and alpha), the first passes
through. GRAY_BT601 on 8U and 16U gives the bytes of cv::cvtColor.
*/
CV_EXPORTS_W void toGray(InputArray src, OutputArray dst, int method = GRAY_BT601,
                         int order = ORDER_BGR);

/** @brief Gives what toGray gives for the merged planes, without merging them.

@param planes One-channel images of one size and depth.
*/
CV_EXPORTS_W void toGrayPlanar(InputArrayOfArrays planes, OutputArray dst, int method = GRAY_BT601,
                               int order = ORDER_BGR);

//! @}

}  // namespace oclfilters
}  // namespace cv

#endif
