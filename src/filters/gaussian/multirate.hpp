#pragma once

#include <opencv2/core.hpp>

#include "core/operation.hpp"
#include "filters/gaussian/spline.hpp"
#include "filters/separable/separable.hpp"

namespace cv::oclfilters {

/// A wide blur as three cheap steps: decimate to a grid of cells, blur those, and interpolate.
class Multirate final : public Neighbourhood {
public:
    Multirate(Grid grid, Separable::Kernel cellKernel, int outputType);

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Size reach() const override;
    [[nodiscard]] Size alignment() const override { return {grid_.x.factor(), grid_.y.factor()}; }
    [[nodiscard]] Joints joints() const override { return {true, Joints::SAMPLES}; }
    [[nodiscard]] Leases scratch(Size target) const override;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    template <class Image>
    void computeSteps(const Source<Image>& source, const Target<Image>& target) const;

    Grid grid_;
    Separable cellBlur_;
    int outputType_;
};

}  // namespace cv::oclfilters
