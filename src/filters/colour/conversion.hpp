#pragma once

#include <array>
#include <optional>

#include "core/arguments.hpp"

namespace cv::oclfilters {

/// What a code of cvtColor does to each pixel of one type. arithmetic-inl.hpp has the formulas.
struct Conversion {
    enum Kind {
        SHUFFLE,
        GRAY,
        MATRIX,
        VIDEO,
        TO_HSV,
        FROM_HSV,
        TO_HLS,
        FROM_HLS,
        TO_LAB,
        FROM_LAB
    };

    /// In `picks`, the channel that hides nothing.
    static constexpr int OPAQUE_ALPHA = -1;

    Kind kind;
    int depth;
    int channels;  ///< Of the result.
    /// The source's channels in the order in which the formula takes them, where colours are BGR.
    /// This and the next only ever swap the first and the third.
    std::array<int, 3> reads{0, 1, 2};
    /// For each of the result's channels, one that the formula gives. A shuffle has no formula, and
    /// picks among the source's.
    std::array<int, 4> picks{0, 1, 2, OPAQUE_ALPHA};
    Matx34f matrix{};      ///< Each row has three weights and an offset.
    float lowestLuma = 0;  ///< Of VIDEO, which is a matrix after that limit.
    float hueRange = 360;
    bool isLinear = false;  ///< Lab's colours have no sRGB curve.

    /// Whether the code is one that `of` takes.
    static bool isKnown(int code);

    /// Refuses a type or a dstCn that the code does not take.
    static Conversion of(const Arguments& arguments, const char* name, int code, int type,
                         int dstCn = 0);

    /// From Y, U and V of 8 bits. Refuses a standard that is none of YuvStandard.
    static Conversion ofVideo(const Arguments& arguments, int standard, int channels,
                              bool givesRgb);

    [[nodiscard]] int outputType() const { return CV_MAKETYPE(depth, channels); }

    /// The value of full brightness, and of opaque alpha.
    [[nodiscard]] float white() const {
        return depth == CV_8U    ? UINT8_MAX
               : depth == CV_16U ? UINT16_MAX
               : depth == CV_16S ? INT16_MAX
                                 : 1;
    }
};

/// The dstCn of a code that gives colours.
int colourChannels(const Arguments& arguments, int dstCn, int usual);

}  // namespace cv::oclfilters
