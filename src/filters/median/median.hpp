#pragma once

#include <memory>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// The median of a 3x3, 5x5 or 7x7 window, by comparisons alone.
///
/// The window's lines are sorted, and neighbouring outputs share that work. Once the window is
/// sorted the other way too, the median follows from the middle anti-diagonals.
class SmallMedian final : public Neighbourhood {
public:
    SmallMedian(int side, int type) : side_(side), type_(type) {}

    [[nodiscard]] int outputType() const override { return type_; }
    [[nodiscard]] Joints joints() const override { return {true, Joints::SAMPLES}; }
    [[nodiscard]] Size reach() const override { return {side_ / 2, side_ / 2}; }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    int side_;
    int type_;
};

/// The median of any window, from a histogram that slides over a tile.
///
/// An 8-bit sample is its own bin. For other depths the tile is sorted and cut into bins of equal
/// count. The histogram then tells the median's bin, and how many of the window's samples in that
/// bin come before it, and a scan of the bin finds it. For the smallest windows of integers, the
/// CPU uses bisection.hpp instead.
class SlidingMedian final : public Neighbourhood {
public:
    static constexpr int BINS = 256;

    SlidingMedian(int side, int type) : side_(side), type_(type) {}

    [[nodiscard]] int outputType() const override { return type_; }
    [[nodiscard]] Size reach() const override { return {side_ / 2, side_ / 2}; }
    [[nodiscard]] Leases scratch(Size target) const override;
    [[nodiscard]] double stepsPerSample() const override { return 16.0 * side_; }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

    /// The narrowest counter that holds a window's area.
    static int countBytes(int side) { return side < 16 ? 1 : side < 256 ? 2 : 4; }

private:
    int side_;
    int type_;
};

void checkMedianSide(const Arguments& arguments, int side);

std::shared_ptr<const Operation> makeMedian(int side, int type);

}  // namespace cv::oclfilters
