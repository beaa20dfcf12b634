#pragma once

#include <functional>
#include <memory>

#include "filters/separable/separable.hpp"

namespace cv::oclfilters {

/// A wide separable filter, with a second way for a strip of an image that is far thinner than its
/// window. There, most of the usual work would go into the border. So the long axis is filtered
/// alone, and the short one with its weights folded onto the few pixels that they show.
class FoldedOnStrips final : public Neighbourhood {
public:
    struct Parts {
        /// The filter along one axis alone, to this type. Axis 0 is across.
        std::function<std::shared_ptr<const Operation>(int axis, int type)> along;
        /// The weights along one axis, and their anchor.
        std::function<std::pair<std::vector<double>, int>(int axis)> weights;
    };

    FoldedOnStrips(std::shared_ptr<const Neighbourhood> usual, Parts parts)
        : usual_(std::move(usual)), reach_(usual_->reach()), parts_(std::move(parts)) {}

    [[nodiscard]] int outputType() const override { return usual_->outputType(); }
    [[nodiscard]] Size reach() const override { return reach_; }
    [[nodiscard]] Size alignment() const override { return usual_->alignment(); }
    [[nodiscard]] Joints joints() const override { return usual_->joints(); }
    [[nodiscard]] Leases scratch(Size target) const override;
    [[nodiscard]] double stepsPerSample() const override { return usual_->stepsPerSample(); }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    /// The folded weights of such a side fit one kernel.
    static constexpr int MAX_SHORT_SIDE = Separable::MAX_FUSED_TAPS / 2;
    /// A smaller image takes little time either way.
    static constexpr int MIN_LONG_SIDE = 4096;

    template <class Image>
    void computeEitherWay(const Sources<Image>& sources, const Target<Image>& target) const;

    [[nodiscard]] int betweenType() const {
        return CV_MAKETYPE(std::max(CV_MAT_DEPTH(outputType()), CV_32F), CV_MAT_CN(outputType()));
    }

    std::shared_ptr<const Neighbourhood> usual_;
    Size reach_;
    Parts parts_;
};

}  // namespace cv::oclfilters
