#pragma once

#include <memory>

#include "core/operation.hpp"
#include "filters/resize/tap_table.hpp"

namespace cv::oclfilters {

/// Sums down and across, with weights of its own for each output row and column. Sums across cost
/// more, so they are taken where there are fewer rows: first in an enlargement, and otherwise last.
///
/// Each sum is one chain of fused multiply-adds from zero, in the order of the source's pixels. A
/// tap whose weight is zero does not count. Nothing is rounded between the two.
class Resample final : public Operation {
public:
    /// opencl/resize/taps.cl has the same numbers.
    enum class Arithmetic {
        FLOATS,
        PICKS,       ///< There is one tap, whose bits are copied.
        FIXED_POINT  ///< For 16U with weights of 16 bits, whose exact sums no float holds.
    };

    /// Integer outputs round their ties up within `tiesUp` of the origin, and elsewhere to even.
    Resample(std::shared_ptr<const TapTable> x, std::shared_ptr<const TapTable> y, int outputType,
             Arithmetic arithmetic = Arithmetic::FLOATS, Size tiesUp = {})
        : x_(std::move(x)),
          y_(std::move(y)),
          outputType_(outputType),
          arithmetic_(arithmetic),
          tiesUp_(tiesUp) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override;
    [[nodiscard]] Size outputSize(Size /*source*/) const override {
        return {x_->length(), y_->length()};
    }
    [[nodiscard]] Rect needs(int /*source*/, Rect area) const override {
        const Range x = x_->needs({area.x, area.br().x});
        const Range y = y_->needs({area.y, area.br().y});
        return {x.start, y.start, x.size(), y.size()};
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    [[nodiscard]] bool sumsAcrossFirst() const {
        return y_->grows() && x_->keepsOrGrows() && arithmetic_ != Arithmetic::FIXED_POINT;
    }

    /// Whether neighbouring outputs have too few source pixels in common to be worth sharing.
    [[nodiscard]] bool sharesLittle() const {
        const int taps = std::max(x_->taps(), y_->taps());
        return taps <= 2 || (taps <= TapTable::FEW_TAPS && y_->mostStep() >= y_->taps());
    }

    /// Calls `visit(part, isWithin)` for the part of the target that lies within `corner` of the
    /// output's origin, and for the parts beside and below that.
    template <class Image, class Visit>
    static void splitAt(Size corner, const Target<Image>& target, const Visit& visit) {
        const Rect area = target.area();
        const Size within = (area & Rect(Point(), corner)).size();
        const auto visitPart = [&](Rect part, bool isWithin) {
            if (!part.empty()) {
                visit(Target<Image>{target.pixels(part), target.origin + part.tl()}, isWithin);
            }
        };
        visitPart({Point(), within}, true);
        visitPart({within.width, 0, area.width - within.width, within.height}, false);
        visitPart({0, within.height, area.width, area.height - within.height}, false);
    }

    void computeStrip(const Source<Mat>& source, const Target<Mat>& strip, bool tiesUp) const;

    std::shared_ptr<const TapTable> x_;
    std::shared_ptr<const TapTable> y_;
    int outputType_;
    Arithmetic arithmetic_;
    Size tiesUp_;
};

}  // namespace cv::oclfilters
