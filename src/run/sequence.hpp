#pragma once

#include <memory>
#include <vector>

#include "core/operation.hpp"

namespace cv::oclfilters {

/// Operations that read each other's results. Each applies the border at the whole image's edge.
///
/// Images are numbered: first the inputs, then the result of each pass. The last is the output.
class Sequence final : public Operation {
public:
    explicit Sequence(int inputs) : inputs_(inputs) {}

    /// Returns the number of the result.
    int add(std::shared_ptr<const Operation> operation, std::vector<int> sources);

    [[nodiscard]] int outputType() const override { return passes_.back().operation->outputType(); }
    [[nodiscard]] Size reach() const override;
    [[nodiscard]] Size reachInto(int source) const override { return demands()[source].margin; }
    [[nodiscard]] Size alignment() const override;
    [[nodiscard]] Leases scratch(Size target) const override;
    [[nodiscard]] Leases scratchWithin(Size target, Size whole) const override;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    struct Pass {
        std::shared_ptr<const Operation> operation;
        std::vector<int> sources;
    };

    struct Demand {
        Size margin;         ///< How much of the image is needed around the target.
        int lastReader = 0;  ///< A pass.
    };

    [[nodiscard]] std::vector<Demand> demands() const;

    template <class Image>
    void computePasses(Sources<Image> images, const Target<Image>& target) const;

    int inputs_;
    std::vector<Pass> passes_;
};

}  // namespace cv::oclfilters
