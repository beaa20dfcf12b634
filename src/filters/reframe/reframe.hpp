#pragma once

#include <optional>

#include "core/operation.hpp"

namespace cv::oclfilters {

/// Shows a rectangle of the source, which may run past its edges: a crop, or padding.
class Reframe final : public Operation {
public:
    /// Pixels past the source's edges are `value`. Without a value they follow the source's border,
    /// which must be BORDER_WRAP. With a value, the output may be 32F instead of the source's
    /// depth.
    Reframe(Size source, Rect frame, std::optional<double> value, int outputType)
        : source_(source), frame_(frame), value_(value), outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override { return {false, Joints::PIXELS}; }
    [[nodiscard]] Size outputSize(Size /*source*/) const override { return frame_.size(); }
    [[nodiscard]] Rect needs(int source, Rect area) const override;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    /// The part of `area` that is not padded with the value, counted from its corner.
    [[nodiscard]] Rect shownIn(Rect area) const;

    Size source_;
    Rect frame_;
    std::optional<double> value_;
    int outputType_;
};

}  // namespace cv::oclfilters
