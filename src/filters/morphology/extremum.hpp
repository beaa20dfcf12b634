#pragma once

#include <opencv2/core.hpp>

#include "core/geometry.hpp"
#include "core/operation.hpp"
#include "filters/morphology/element.hpp"

namespace cv::oclfilters {

enum class Extreme { MINIMUM, MAXIMUM };

/// One erosion or dilation.
class Extremum final : public Neighbourhood {
public:
    /// The largest rectangle that both backends do in one pass, which on a device is one kernel.
    static constexpr int MAX_FUSED_SIDE = 128;

    /// `blank` is the pixel beyond a constant border, and has the image's type.
    Extremum(Extreme extreme, Element element, Mat blank)
        : extreme_(extreme), element_(std::move(element)), blank_(std::move(blank)) {}

    [[nodiscard]] int outputType() const override { return blank_.type(); }
    [[nodiscard]] Joints joints() const override { return {false, Joints::SAMPLES}; }
    [[nodiscard]] Size reach() const override {
        return windowReach(element_.size, element_.anchor);
    }
    [[nodiscard]] Leases scratch(Size target) const override;
    [[nodiscard]] double stepsPerSample() const override {
        return element_.isRectangle() ? 2.0 * MAX_FUSED_SIDE : 32.0 * element_.chords.size();
    }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    Extreme extreme_;
    Element element_;
    Mat blank_;
};

}  // namespace cv::oclfilters
