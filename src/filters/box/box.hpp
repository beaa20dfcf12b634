#pragma once

#include <memory>

#include <opencv2/core.hpp>

#include "core/geometry.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

struct BoxWindow {
    Size size;
    Point anchor;
    bool normalizes = true;
};

/// The exact sum or mean of a window of integers, from running sums.
class IntegerBox final : public Neighbourhood {
public:
    /// The layout must match the one in opencl/box/box_mean.cl.
    struct Divisor {
        int area;
        float inverse;
    };

    /// How a sum becomes a sample. opencl/box/box_mean.cl has the same numbers.
    enum class Division {
        NONE,
        CORRECTED,
        ESTIMATED  ///< The estimate cannot be wrong, and needs no saturation.
    };

    IntegerBox(BoxWindow window, int outputType) : window_(window), outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override { return {true, Joints::SAMPLES}; }
    [[nodiscard]] Size reach() const override { return windowReach(window_.size, window_.anchor); }
    [[nodiscard]] Leases scratch(Size target) const override;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    [[nodiscard]] Divisor divisor() const {
        return {window_.size.area(), static_cast<float>(1.0 / window_.size.area())};
    }

    /// A mean over an odd area lies at least 1 / (2 area) from a tie, and the estimate's two
    /// roundings move it by little more than 2^-23 of the largest sample.
    [[nodiscard]] Division division(int depth) const {
        constexpr int SAFE_SUM = 4'000'000;
        const int area = window_.size.area();
        const bool isSafe = area % 2 == 1 && area <= SAFE_SUM / largestSample(depth) &&
                            depth == CV_MAT_DEPTH(outputType_);
        return !window_.normalizes ? Division::NONE
               : isSafe            ? Division::ESTIMATED
                                   : Division::CORRECTED;
    }

    static int largestSample(int depth) { return depth == CV_8U ? UINT8_MAX : UINT16_MAX; }

    /// The sum of a single column always fits, since a side is below 2^15.
    [[nodiscard]] bool sumFitsInt(int depth) const {
        return window_.size.area() <= INT_MAX / largestSample(depth);
    }

    /// For such a box the sums are below 2^15, and no mean is near a tie.
    [[nodiscard]] bool isSmallMeanOfBytes(int depth) const {
        constexpr int MAX_SIDE = 11;
        return depth == CV_8U && division(depth) == Division::ESTIMATED &&
               window_.size.area() > 1 &&
               std::max(window_.size.width, window_.size.height) <= MAX_SIDE;
    }

    void computeInShorts(const Source<Mat>& source, const Target<Mat>& target) const;

    [[nodiscard]] bool takesOnePass(int depth) const;
    void launchFused(const Source<device::Image>& source,
                     const Target<device::Image>& target) const;
    void launchTwoPasses(const Source<device::Image>& source,
                         const Target<device::Image>& target) const;

    BoxWindow window_;
    int outputType_;
};

std::shared_ptr<const Operation> makeBox(const BoxWindow& window, int sourceDepth, int outputType);

}  // namespace cv::oclfilters
