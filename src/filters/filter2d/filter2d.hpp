#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <opencv2/core.hpp>

#include "core/geometry.hpp"
#include "core/operation.hpp"
#include "filters/gray/gray.hpp"

namespace cv::oclfilters {

/// Correlation with a dense kernel, optionally of the source's gray.
///
/// A small kernel is one chain of fused multiply-adds, row by row. A larger one is cut into blocks,
/// each a chain that runs column by column. Blocks are added up row by row, and then the rows are.
/// Short chains keep the rounding error small.
class Filter2D final : public Neighbourhood {
public:
    static constexpr int MAX_SMALL_SIDE = 5;
    static constexpr int BLOCK_SIDE = 16;

    struct Kernel {
        Mat_<double> weights;
        Point anchor;
        double delta = 0;

        static Kernel sharpening(double amount);
    };

    Filter2D(Kernel kernel, int outputType, std::optional<GrayWeights> gray = std::nullopt)
        : kernel_(std::move(kernel)), outputType_(outputType), gray_(gray) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override { return {!gray_, Joints::SAMPLES}; }
    [[nodiscard]] Size reach() const override { return windowReach(size(), kernel_.anchor); }
    [[nodiscard]] double stepsPerSample() const override { return size().area(); }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

    [[nodiscard]] Size size() const { return kernel_.weights.size(); }
    [[nodiscard]] bool isSmall() const {
        return std::max(size().width, size().height) <= MAX_SMALL_SIDE;
    }

private:
    /// Integers hold no NaN for a zero weight to spread, so its tap changes no bit of the sum.
    static bool maySkipZeros(int sourceDepth) { return sourceDepth < CV_32F; }

    /// The blocks from this row of the kernel on, left to right.
    [[nodiscard]] std::vector<Rect> blocksFrom(int top) const;

    /// Whether every partial sum is a whole number within 16 bits. Floats hold those exactly, so
    /// the CPU gets the same bytes from 16-bit lanes, of which a vector has twice as many.
    [[nodiscard]] bool sumsInShorts(int sourceDepth, int targetDepth) const;

    template <class Sum>
    void computeBand(const Source<Mat>& source, const Target<Mat>& band) const;

    void launchSmall(const Source<device::Image>& source,
                     const Target<device::Image>& target) const;
    void launchLarge(const Source<device::Image>& source,
                     const Target<device::Image>& target) const;

    Kernel kernel_;
    int outputType_;
    std::optional<GrayWeights> gray_;
};

/// The fastest operation for the kernel. A wide one may be the product of a column and a row.
std::shared_ptr<const Operation> makeFilter2D(const Filter2D::Kernel& kernel, int sourceDepth,
                                              int outputType);

}  // namespace cv::oclfilters
