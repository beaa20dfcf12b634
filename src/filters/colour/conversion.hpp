#pragma once

#include <array>
#include <optional>

#include "core/arguments.hpp"

namespace cv::oclfilters {

/// What a code of cvtColor does to each pixel of one type. arithmetic-inl.hpp has the arithmetic.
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

    /// In `picks`, this stands for an alpha channel that is fully opaque.
    static constexpr int OPAQUE_ALPHA = -1;

    Kind kind;
    int depth;
    int channels;  ///< How many channels the result has.
    /// The source's channels in the order in which the arithmetic takes them, which is BGR for
    /// colours. `reads` and `picks` only ever swap the first and the third channel.
    std::array<int, 3> reads{0, 1, 2};
    /// For each of the result's channels, which channel of the arithmetic it takes. A shuffle has
    /// no arithmetic, and picks among the source's channels.
    std::array<int, 4> picks{0, 1, 2, OPAQUE_ALPHA};
    Matx34f matrix{};      ///< Each row has three weights and an offset.
    float lowestLuma = 0;  ///< VIDEO raises luma to at least this, and then applies the matrix.
    float hueRange = 360;
    bool isLinear = false;  ///< For Lab, whether the colours are linear, with no sRGB curve.

    /// Whether the code is one that `of` takes.
    static bool isKnown(int code);

    /// Refuses a type or a dstCn that the code does not take.
    static Conversion of(const Arguments& arguments, const char* name, int code, int type,
                         int dstCn = 0);

    /// The conversion from 8-bit Y, U and V. Refuses a standard that is not a YuvStandard.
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

/// Checks the dstCn of a code that gives colours, and returns the channel count.
int colourChannels(const Arguments& arguments, int dstCn, int usual);

}  // namespace cv::oclfilters
