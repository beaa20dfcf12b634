// The names that a formula's text has for constants.

#include <opencv2/imgproc.hpp>

#include "graph/signature.hpp"

namespace cv::oclfilters {

#define NAMED(option) \
    { #option, option }
#define BOTH_WAYS(a, b) NAMED(COLOR_##a##2##b), NAMED(COLOR_##b##2##a)
#define SPACE(name) BOTH_WAYS(BGR, name), BOTH_WAYS(RGB, name)
#define FULL_SPACE(name)                                            \
    NAMED(COLOR_BGR2##name##_FULL), NAMED(COLOR_RGB2##name##_FULL), \
        NAMED(COLOR_##name##2BGR_FULL), NAMED(COLOR_##name##2RGB_FULL)
#define FRAME(format)                                                                             \
    NAMED(COLOR_YUV2BGR_##format), NAMED(COLOR_YUV2RGB_##format), NAMED(COLOR_YUV2BGRA_##format), \
        NAMED(COLOR_YUV2RGBA_##format)

const std::map<std::string, int, std::less<>>& optionNames() {
    static const std::map<std::string, int, std::less<>> BY_NAME{NAMED(GRAY_BT601),
                                                                 NAMED(GRAY_BT709),
                                                                 NAMED(GRAY_AVERAGE),
                                                                 NAMED(ORDER_BGR),
                                                                 NAMED(ORDER_RGB),
                                                                 NAMED(MORPH_ERODE),
                                                                 NAMED(MORPH_DILATE),
                                                                 NAMED(MORPH_OPEN),
                                                                 NAMED(MORPH_CLOSE),
                                                                 NAMED(MORPH_GRADIENT),
                                                                 NAMED(MORPH_TOPHAT),
                                                                 NAMED(MORPH_BLACKHAT),
                                                                 NAMED(MORPH_HITMISS),
                                                                 NAMED(INTER_NEAREST),
                                                                 NAMED(INTER_LINEAR),
                                                                 NAMED(INTER_CUBIC),
                                                                 NAMED(INTER_AREA),
                                                                 NAMED(INTER_LANCZOS4),
                                                                 NAMED(INTER_LINEAR_EXACT),
                                                                 NAMED(INTER_NEAREST_EXACT),
                                                                 NAMED(INTER_LINEAR_AA),
                                                                 NAMED(INTER_CUBIC_AA),
                                                                 NAMED(INTER_LANCZOS3_AA),
                                                                 NAMED(WARP_INVERSE_MAP),
                                                                 NAMED(BORDER_CONSTANT),
                                                                 NAMED(BORDER_REPLICATE),
                                                                 NAMED(BORDER_REFLECT),
                                                                 NAMED(BORDER_WRAP),
                                                                 NAMED(BORDER_REFLECT_101),
                                                                 NAMED(THRESH_BINARY),
                                                                 NAMED(THRESH_BINARY_INV),
                                                                 NAMED(THRESH_TRUNC),
                                                                 NAMED(THRESH_TOZERO),
                                                                 NAMED(THRESH_TOZERO_INV),
                                                                 NAMED(ADAPTIVE_THRESH_MEAN_C),
                                                                 NAMED(ADAPTIVE_THRESH_GAUSSIAN_C),
                                                                 NAMED(YUV_BT601),
                                                                 NAMED(YUV_BT709),
                                                                 NAMED(YUV_BT2020),
                                                                 NAMED(YUV_BT601_FULL),
                                                                 NAMED(YUV_BT709_FULL),
                                                                 BOTH_WAYS(BGR, RGB),
                                                                 BOTH_WAYS(BGRA, RGBA),
                                                                 BOTH_WAYS(BGRA, GRAY),
                                                                 BOTH_WAYS(RGBA, GRAY),
                                                                 BOTH_WAYS(LBGR, Lab),
                                                                 BOTH_WAYS(LRGB, Lab),
                                                                 SPACE(BGRA),
                                                                 SPACE(RGBA),
                                                                 SPACE(GRAY),
                                                                 SPACE(HSV),
                                                                 SPACE(HLS),
                                                                 SPACE(YCrCb),
                                                                 SPACE(YUV),
                                                                 SPACE(XYZ),
                                                                 SPACE(Lab),
                                                                 FULL_SPACE(HSV),
                                                                 FULL_SPACE(HLS),
                                                                 FRAME(NV12),
                                                                 FRAME(NV21),
                                                                 FRAME(I420),
                                                                 FRAME(IYUV),
                                                                 FRAME(YV12),
                                                                 FRAME(YUY2),
                                                                 FRAME(YUYV),
                                                                 FRAME(YVYU),
                                                                 FRAME(UYVY)};
    return BY_NAME;
}

}  // namespace cv::oclfilters
