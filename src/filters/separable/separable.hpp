#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/geometry.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// A vertical pass and then a horizontal one, with unrounded sums in between.
///
/// Each pass is one chain of fused multiply-adds. If either kernel is longer than MAX_FUSED_TAPS,
/// both are summed in Filter2D's blocks instead.
class Separable final : public Neighbourhood {
public:
    static constexpr int MAX_FUSED_TAPS = 95;

    struct Kernel {
        std::vector<double> x;
        std::vector<double> y;
        Point anchor;
        double delta = 0;

        [[nodiscard]] Size size() const {
            return {static_cast<int>(x.size()), static_cast<int>(y.size())};
        }

        static Kernel centred(std::vector<double> x, std::vector<double> y);
    };

    Separable(Kernel kernel, int outputType)
        : kernel_(std::move(kernel)), outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Size reach() const override {
        return windowReach(kernel_.size(), kernel_.anchor);
    }
    [[nodiscard]] Joints joints() const override;
    [[nodiscard]] Leases scratch(Size target) const override;
    [[nodiscard]] double stepsPerSample() const override {
        return kernel_.size().width + kernel_.size().height;
    }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    [[nodiscard]] bool isLong() const {
        return std::max(kernel_.x.size(), kernel_.y.size()) > MAX_FUSED_TAPS;
    }

    /// The kernel's weights are in units of 2^-fractionBits.
    template <class Sum>
    void computeBand(const Kernel& kernel, int fractionBits, const Source<Mat>& source,
                     const Target<Mat>& band) const;

    void launchFused(const Source<device::Image>& source,
                     const Target<device::Image>& target) const;
    void launchTwoPasses(const Source<device::Image>& source,
                         const Target<device::Image>& target) const;

    Kernel kernel_;
    int outputType_;
};

}  // namespace cv::oclfilters
