#pragma once

#include <functional>

#include "filters/warp/mapping.hpp"
#include "filters/warp/sampler.hpp"

namespace cv::oclfilters {

/// Samples the first source at a position for each output pixel. The maps, if there are any, are
/// the next sources. A transparent warp has the output's old pixels as its last.
class Warp final : public Operation {
public:
    /// Where the positions come from. opencl/warp/positions.cl has the same numbers.
    enum class Positions {
        FIXED_POINT_MATRIX,
        FLOAT_MATRIX,
        FLOAT_PAIRS,     ///< One map of x and y.
        FLOAT_PLANES,    ///< A map of each.
        SHORT_PAIRS,     ///< One map of whole pixels.
        SHORT_FRACTIONS  ///< The same, and a map with 5 bits of the fraction of each.
    };

    /// The matrix takes the output to the source. Nearest-neighbour sampling keeps the source's
    /// type.
    Warp(Sampler sampler, Size source, const Matx33d& matrix, Shape output)
        : sampler_(std::move(sampler)),
          source_(source),
          output_(output),
          positions_(BlockMatrix::fitsFixedPoint(matrix, output.size)
                         ? Positions::FIXED_POINT_MATRIX
                         : Positions::FLOAT_MATRIX),
          matrix_(matrix) {}

    /// A relative map holds offsets from each pixel's own position.
    Warp(Sampler sampler, Size source, Positions maps, bool isRelative, Shape output)
        : sampler_(std::move(sampler)),
          source_(source),
          output_(output),
          positions_(maps),
          isRelative_(isRelative) {}

    [[nodiscard]] int outputType() const override { return output_.type; }
    [[nodiscard]] Joints joints() const override { return {false, Joints::PIXELS}; }
    [[nodiscard]] Size outputSize(Size /*source*/) const override { return output_.size; }
    [[nodiscard]] Rect needs(int source, Rect area) const override;
    [[nodiscard]] Access access(int source) const override {
        return source > 0 ? Access::ALONG_AXES : hasMatrix() ? Access::SLANTED : Access::WHOLE;
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    [[nodiscard]] bool hasMatrix() const { return positions_ <= Positions::FLOAT_MATRIX; }

    /// Visits each part of the area that has one matrix, with the corner from which that counts.
    void forEachBlock(
        Rect area,
        const std::function<void(Rect part, Point corner, const BlockMatrix&)>& visit) const;

    Sampler sampler_;
    Size source_;
    Shape output_;
    Positions positions_;
    Matx33d matrix_;
    bool isRelative_ = false;
};

}  // namespace cv::oclfilters
