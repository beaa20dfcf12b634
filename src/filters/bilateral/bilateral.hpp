#pragma once

#include <algorithm>
#include <cfloat>
#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// The result is the centre plus the weighted mean of the differences from it, so a flat image
/// stays flat.
///
/// Each weight is computed as a single 2^x, for space and colour together. The taps of each square
/// block are summed column by column, and then the blocks are added. That keeps the rounding error
/// of a wide window small.
class Bilateral final : public Neighbourhood {
public:
    static constexpr int BLOCK_SIDE = 16;

    /// A weight's exponent is spaceScale * offset^2 - (colourScale * distance)^2.
    struct Weights {
        int radius;
        double spaceScale;
        double colourScale;

        static Weights of(const Arguments& arguments, int d, double sigmaColor, double sigmaSpace);

        /// The taps of the disc without its centre, block by block, in the order of summation.
        [[nodiscard]] std::vector<std::vector<Point>> blocks() const;
    };

    /// For 8 bits, weights that are within 0.2% leave the result within a quarter of a level.
    Bilateral(Weights weights, int accuracyDepth, int outputType)
        : weights_(weights), isCoarse_(accuracyDepth == CV_8U), outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override { return {true, Joints::PIXELS}; }
    [[nodiscard]] Size reach() const override { return {weights_.radius, weights_.radius}; }
    [[nodiscard]] double stepsPerSample() const override {
        return 8 * std::pow(2 * weights_.radius + 1, 2);
    }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

    /// An infinite scale would make a NaN of a distance of zero.
    static float finiteFloat(double scale) {
        return static_cast<float>(std::clamp<double>(scale, -FLT_MAX, FLT_MAX));
    }

private:
    Weights weights_;
    bool isCoarse_;
    int outputType_;
};

}  // namespace cv::oclfilters
