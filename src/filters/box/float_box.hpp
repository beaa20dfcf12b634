#pragma once

#include "filters/box/box.hpp"

namespace cv::oclfilters {

/// The sum or mean of a window of floats, down and then across, at a cost that hardly depends on
/// the window. It only ever adds samples of the window, so a NaN or a huge value stays inside it.
///
/// Each axis is cut into chunks, which are fixed by whole-image coordinates. A window is the end of
/// one chunk, some whole chunks, and the start of the next one or two:
///
///     |    head|  whole |  whole |tail    |
///
/// The windows that start in one chunk share the sum of the whole chunks. Their heads come from one
/// running sum backwards, and their tails from one forwards. Each result is (head + tail) + the
/// whole chunks. A window that is shorter than a chunk along an axis is summed tap by tap instead.
class FloatBox final : public Neighbourhood {
public:
    static constexpr int CHUNK = 16;
    /// Whole chunks are added in groups of this many, which keeps the rounding error small.
    static constexpr int GROUP = 32;

    /// The layout must match the one in opencl/box/chunked_sums.cl.
    struct Line {
        int taps;
        /// The weight of each sample. It is a power of two, so that no mean overflows or rounds
        /// early.
        float weight;
        float scale;  ///< The factor that turns a weighted sum into the result.

        static Line of(int taps, bool normalizes);

        [[nodiscard]] int wholeChunks() const { return std::max(taps / CHUNK - 1, 0); }
    };

    /// Neither the source nor the output is 64F.
    FloatBox(BoxWindow window, int outputType)
        : window_(window),
          across_(Line::of(window.size.width, window.normalizes)),
          down_(Line::of(window.size.height, window.normalizes)),
          outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Joints joints() const override { return {false, Joints::PIXELS}; }
    [[nodiscard]] Size reach() const override { return windowReach(window_.size, window_.anchor); }
    [[nodiscard]] Size alignment() const override { return {CHUNK, CHUNK}; }
    [[nodiscard]] Leases scratch(Size target) const override;

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    BoxWindow window_;
    Line across_;
    Line down_;
    int outputType_;
};

}  // namespace cv::oclfilters
