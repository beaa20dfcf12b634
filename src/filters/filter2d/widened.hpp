#pragma once

#include <memory>

#include "filters/filter2d/filter2d.hpp"

namespace cv::oclfilters {

/// A filter whose sums are exact in floats, with its result stored as 64F. That is how most
/// programs call Sobel, and a device needs no doubles for it.
class Widened final : public Operation {
public:
    /// `inFloats` gives 32F.
    explicit Widened(std::shared_ptr<const Operation> inFloats) : inFloats_(std::move(inFloats)) {}

    /// Whether floats hold every partial sum of this kernel over samples of this depth, and also
    /// sums that are `margin` times as large.
    static bool isExact(const Filter2D::Kernel& kernel, int sourceDepth, double margin = 1);

    [[nodiscard]] int outputType() const override { return CV_64FC(CV_MAT_CN(computedType())); }
    [[nodiscard]] int computedType() const override { return inFloats_->outputType(); }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return inFloats_->needs(source, area);
    }
    [[nodiscard]] Leases scratch(Size target) const override { return inFloats_->scratch(target); }
    [[nodiscard]] double stepsPerSample() const override { return inFloats_->stepsPerSample(); }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;

    /// Every kernel that stages its tile widens it on the way out. See opencl/common/target.cl.
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        inFloats_->compute(sources, target);
    }

private:
    std::shared_ptr<const Operation> inFloats_;
};

}  // namespace cv::oclfilters
