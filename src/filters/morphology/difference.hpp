#pragma once

#include "core/operation.hpp"

namespace cv::oclfilters {

/// What is left of the first source when the last is taken away: how morphologyEx ends.
class Difference final : public Neighbourhood {
public:
    /// opencl/morphology/difference.cl has the same numbers.
    enum class Kind {
        SATURATED,
        BITWISE,    ///< For 8U.
        COMPLEMENT  ///< For 8U: bitwise, from an image of all ones.
    };

    Difference(Kind kind, int type) : kind_(kind), type_(type) {}

    [[nodiscard]] int outputType() const override { return type_; }
    [[nodiscard]] Size reach() const override { return {}; }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    Kind kind_;
    int type_;
};

}  // namespace cv::oclfilters
