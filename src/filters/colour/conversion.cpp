#include "filters/colour/conversion.hpp"

#include <opencv2/imgproc.hpp>

#include "opencv2/oclfilters/colour.hpp"

namespace cv::oclfilters {
namespace {

enum Space { HSV, HSV_FULL, HLS, HLS_FULL, LAB, LINEAR_LAB, YCRCB, YUV, XYZ };

/// For each space: from BGR, from RGB, to BGR and to RGB.
constexpr std::array<std::array<int, 4>, 9> CODES{{
    {COLOR_BGR2HSV, COLOR_RGB2HSV, COLOR_HSV2BGR, COLOR_HSV2RGB},
    {COLOR_BGR2HSV_FULL, COLOR_RGB2HSV_FULL, COLOR_HSV2BGR_FULL, COLOR_HSV2RGB_FULL},
    {COLOR_BGR2HLS, COLOR_RGB2HLS, COLOR_HLS2BGR, COLOR_HLS2RGB},
    {COLOR_BGR2HLS_FULL, COLOR_RGB2HLS_FULL, COLOR_HLS2BGR_FULL, COLOR_HLS2RGB_FULL},
    {COLOR_BGR2Lab, COLOR_RGB2Lab, COLOR_Lab2BGR, COLOR_Lab2RGB},
    {COLOR_LBGR2Lab, COLOR_LRGB2Lab, COLOR_Lab2LBGR, COLOR_Lab2LRGB},
    {COLOR_BGR2YCrCb, COLOR_RGB2YCrCb, COLOR_YCrCb2BGR, COLOR_YCrCb2RGB},
    {COLOR_BGR2YUV, COLOR_RGB2YUV, COLOR_YUV2BGR, COLOR_YUV2RGB},
    {COLOR_BGR2XYZ, COLOR_RGB2XYZ, COLOR_XYZ2BGR, COLOR_XYZ2RGB},
}};

struct Change {
    Space space;
    bool isRgb;
    bool givesColours;
};

std::optional<Change> changeOf(int code) {
    for (size_t space = 0; space < CODES.size(); ++space) {
        for (size_t place = 0; place < CODES[space].size(); ++place) {
            if (CODES[space][place] == code) {
                return Change{static_cast<Space>(space), place % 2 == 1, place >= 2};
            }
        }
    }
    return std::nullopt;
}

/// weights * (x - before) + after
Matx34f affine(const Matx33d& weights, const Vec3d& before = {}, const Vec3d& after = {}) {
    Matx34d matrix;
    hconcat(weights, after - weights * before, matrix);
    return matrix;
}

// These are imgproc's constants, with colours in the order BGR.
const Matx33d TO_XYZ(0.180423, 0.357580, 0.412453, 0.072169, 0.715160, 0.212671, 0.950227, 0.119193,
                     0.019334);
const Matx33d FROM_XYZ(0.055648, -0.204043, 1.057311, -0.969256, 1.875991, 0.041556, 3.240479,
                       -1.53715, -0.498535);
const Vec3d D65(0.950456, 1, 1.088754);

Matx34f matrixOf(const Change& change, const Conversion& conversion) {
    const double half = conversion.depth == CV_32F ? 0.5 : (conversion.white() + 1.0) / 2;
    const Vec3d gray(0, half, half);
    const Matx33d differences(0.114, 0.587, 0.299, 0.886, -0.587, -0.299, -0.114, -0.587, 0.701);
    const bool isBack = change.givesColours;
    switch (change.space) {
    case YCRCB:
        return isBack ? affine({1, 0, 1.773, 1, -0.714, -0.344, 1, 1.403, 0}, gray)
                      : affine(Matx33d(1, 0, 0, 0, 0, 0.713, 0, 0.564, 0) * differences, {}, gray);
    case YUV:
        return isBack ? affine({1, 2.032, 0, 1, -0.395, -0.581, 1, 0, 1.140}, gray)
                      : affine(Matx33d::diag({1, 0.492, 0.877}) * differences, {}, gray);
    case XYZ:
        return affine(isBack ? FROM_XYZ : TO_XYZ);
    default:
        return affine(isBack ? FROM_XYZ * Matx33d::diag(D65) : Matx33d::diag(D65).inv() * TO_XYZ);
    }
}

Conversion betweenSpaces(const Arguments& arguments, const char* name, const Change& change,
                         int type, int dstCn) {
    const int depth = CV_MAT_DEPTH(type);
    const bool isBack = change.givesColours;
    const bool isMatrix = change.space >= YCRCB;
    arguments.checkType(name, type,
                        depth == CV_8U || depth == CV_32F || (isMatrix && depth == CV_16U),
                        isMatrix ? "CV_8U, CV_16U or CV_32F with this code"
                                 : "CV_8U, or CV_32F with colours from 0 to 1, with this code");
    arguments.checkType(name, type, CV_MAT_CN(type) == 3 || (!isBack && CV_MAT_CN(type) == 4),
                        isBack ? "3 channels with this code" : "3 or 4 channels with this code");

    const Conversion::Kind kind =
        isMatrix              ? Conversion::MATRIX
        : change.space >= LAB ? (isBack ? Conversion::FROM_LAB : Conversion::TO_LAB)
        : change.space >= HLS ? (isBack ? Conversion::FROM_HLS : Conversion::TO_HLS)
                              : (isBack ? Conversion::FROM_HSV : Conversion::TO_HSV);
    Conversion conversion{kind, depth, isBack ? colourChannels(arguments, dstCn, 3) : 3};
    if (change.isRgb) {
        isBack ? std::swap(conversion.picks[0], conversion.picks[2])
               : std::swap(conversion.reads[0], conversion.reads[2]);
    }
    conversion.isLinear = change.space == LINEAR_LAB;
    if (change.space >= LAB) {
        conversion.matrix = matrixOf(change, conversion);
    } else if (depth == CV_8U) {
        // imgproc's full range of hues is 256 from BGR, but 255 back to BGR.
        conversion.hueRange = change.space == HSV || change.space == HLS ? 180 : isBack ? 255 : 256;
    }
    return conversion;
}

Conversion shuffleOrGray(const Arguments& arguments, const char* name, int code, int type,
                         int dstCn) {
    const int sourceChannels = CV_MAT_CN(type);
    // imgproc accepts a gray image for any code that only reorders colour channels.
    const bool takesGray = code == COLOR_GRAY2BGR || code == COLOR_GRAY2BGRA ||
                           (code < COLOR_BGR2GRAY && sourceChannels == 1);
    arguments.checkType(
        name, type, takesGray ? sourceChannels == 1 : sourceChannels == 3 || sourceChannels == 4,
        takesGray ? "1 channel with this code" : "3 or 4 channels with this code");
    if (!takesGray && code >= COLOR_BGR2GRAY) {
        const bool isRgb = code == COLOR_RGB2GRAY || code == COLOR_RGBA2GRAY;
        return {Conversion::GRAY, CV_MAT_DEPTH(type), 1, {isRgb ? 2 : 0, 1, isRgb ? 0 : 2}};
    }
    const bool givesAlpha = code == COLOR_BGR2BGRA || code == COLOR_BGR2RGBA ||
                            code == COLOR_BGRA2RGBA || code == COLOR_GRAY2BGRA;
    const int blue = takesGray || code == COLOR_BGR2BGRA || code == COLOR_BGRA2BGR ? 0 : 2;
    Conversion conversion{Conversion::SHUFFLE, CV_MAT_DEPTH(type),
                          colourChannels(arguments, dstCn, givesAlpha ? 4 : 3)};
    conversion.picks = {blue, takesGray ? 0 : 1, takesGray ? 0 : 2 - blue,
                        sourceChannels == 4 ? 3 : Conversion::OPAQUE_ALPHA};
    return conversion;
}

}  // namespace

int colourChannels(const Arguments& arguments, int dstCn, int usual) {
    if (dstCn > 0 && dstCn != 3 && dstCn != 4) {
        arguments.refuse(format("dstCn is %d; use 3 or 4, or 0 to take it from the code", dstCn));
    }
    return dstCn > 0 ? dstCn : usual;
}

bool Conversion::isKnown(int code) {
    return (code >= COLOR_BGR2BGRA && code <= COLOR_RGBA2GRAY) || changeOf(code);
}

Conversion Conversion::of(const Arguments& arguments, const char* name, int code, int type,
                          int dstCn) {
    const std::optional<Change> change = changeOf(code);
    return change ? betweenSpaces(arguments, name, *change, type, dstCn)
                  : shuffleOrGray(arguments, name, code, type, dstCn);
}

Conversion Conversion::ofVideo(const Arguments& arguments, int standard, int channels,
                               bool givesRgb) {
    if (standard < YUV_BT601 || standard > YUV_BT709_FULL) {
        arguments.refuse(
            format("standard is %d; use YUV_BT601, YUV_BT709, YUV_BT2020, YUV_BT601_FULL or "
                   "YUV_BT709_FULL",
                   standard));
    }
    // The shares of blue and red in luma.
    constexpr std::array<std::pair<double, double>, 3> SHARES{
        {{0.114, 0.299}, {0.0722, 0.2126}, {0.0593, 0.2627}}};
    const bool isFull = standard >= YUV_BT601_FULL;
    const auto [blue, red] = SHARES[isFull ? standard - YUV_BT601_FULL : standard];
    const double green = 1 - blue - red;
    const Matx33d weights(1, 2 * (1 - blue), 0, 1, -2 * (1 - blue) * blue / green,
                          -2 * (1 - red) * red / green, 1, 0, 2 * (1 - red));
    const Vec3d stretch = isFull ? Vec3d::all(1) : Vec3d(255.0 / 219, 255.0 / 224, 255.0 / 224);

    Conversion conversion{VIDEO, CV_8U, channels};
    conversion.lowestLuma = isFull ? 0 : 16;
    conversion.matrix = affine(weights * Matx33d::diag(stretch), {conversion.lowestLuma, 128, 128});
    if (givesRgb) {
        std::swap(conversion.picks[0], conversion.picks[2]);
    }
    return conversion;
}

}  // namespace cv::oclfilters
