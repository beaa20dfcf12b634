#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

namespace cv::oclfilters {

/// Which source pixels each output pixel along one axis takes, and with what weights.
struct Taps {
    int sourceLength = 0;
    double step = 1;           ///< About how many source pixels lie between two outputs.
    std::vector<int> first{};  ///< For each output, the source pixel of its first weight.
    std::vector<std::size_t> starts{0};
    std::vector<float> weights{};  ///< Those of output i lie from starts[i] to starts[i + 1].

    [[nodiscard]] int length() const { return static_cast<int>(first.size()); }
    [[nodiscard]] int end(int output) const {
        return first[output] + static_cast<int>(starts[output + 1] - starts[output]);
    }
    [[nodiscard]] float weight(int output, int pixel) const {
        return weights[starts[output] + (pixel - first[output])];
    }

    /// Ends an output whose weights have just been added.
    void endOutput(int firstPixel) {
        first.push_back(firstPixel);
        starts.push_back(weights.size());
    }
};

/// How one axis changes its length. Positions and weights are worked out here, once and in double,
/// so that both backends get the same ones.
struct Sampling {
    enum Method {
        IDENTITY,
        NEAREST,
        NEAREST_EXACT,
        LINEAR,
        LINEAR_IN_8_BITS,  ///< With weights rounded to that many bits, as INTER_LINEAR_EXACT has
                           ///< them.
        LINEAR_IN_16_BITS,
        CUBIC,
        LANCZOS4,
        AREA,
        AREA_GROWING,  ///< What imgproc makes of INTER_AREA if either axis grows.
        LINEAR_AA,
        CUBIC_AA,
        LANCZOS3_AA,
        PYRAMID_DOWN,
        PYRAMID_DOWN_PADDED,  ///< The source has PADDING pixels of border on each side.
        PYRAMID_UP
    };

    static constexpr int PADDING = 3;

    Method method;
    int sourceLength;
    int length;
    double factor;          ///< Output pixels for each source pixel.
    int border;             ///< Folded into the weights, so no tap lies outside the source.
    bool isAcross = false;  ///< imgproc's pyramids end their rows and their columns differently.

    [[nodiscard]] Taps taps() const;

    [[nodiscard]] auto key() const {
        return std::tie(method, sourceLength, length, factor, border, isAcross);
    }
};

}  // namespace cv::oclfilters
