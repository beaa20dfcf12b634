#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// The weights of an image's first three channels.
struct GrayWeights {
    static constexpr int FIXED_POINT_BITS = 15;

    std::array<double, 3> exact;
    std::array<int, 3> fixedPoint;  ///< They sum to 2^FIXED_POINT_BITS.
    bool isBt601;

    static GrayWeights of(const Arguments& arguments, int method, int order);

    [[nodiscard]] Vec4f floats() const {
        return {static_cast<float>(exact[0]), static_cast<float>(exact[1]),
                static_cast<float>(exact[2]), 0};
    }
};

/// Gray from one packed source, or from three planes.
class Gray final : public Neighbourhood {
public:
    Gray(const GrayWeights& weights, int depth) : weights_(weights), depth_(depth) {}

    [[nodiscard]] int outputType() const override { return depth_; }
    [[nodiscard]] Size reach() const override { return {}; }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

    /// Fixed point matches cvtColor, and is exact enough for any method on 8 bits.
    [[nodiscard]] bool usesFixedPoint() const {
        return depth_ == CV_8U || (depth_ == CV_16U && weights_.isBt601);
    }

private:
    GrayWeights weights_;
    int depth_;
};

namespace cpu {

/// The unrounded gray of `count` packed pixels. The overload that gives floats does not take 64F.
void widenToGray(const void* pixels, int type, const GrayWeights& weights, float* gray,
                 size_t count);
void widenToGray(const void* pixels, int type, const GrayWeights& weights, double* gray,
                 size_t count);

}  // namespace cpu
}  // namespace cv::oclfilters
