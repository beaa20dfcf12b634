#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/operation.hpp"

namespace cv::oclfilters {

/// The cubic B-spline that moves one axis between pixels and cells, `factor` pixels apart.
///
/// Pixel x lies in block floor(x / factor), at phase x mod factor. Cell i covers the blocks i to
/// i + span - 1. Cells count from the whole image's origin, so regions and tiles agree on them.
class Spline {
public:
    static constexpr int MAX_SPAN = 4;
    static constexpr int MAX_FACTOR = 24;

    /// A factor of 1 leaves the axis as it is.
    explicit Spline(int factor);

    [[nodiscard]] int factor() const { return factor_; }
    [[nodiscard]] int span() const { return factor_ == 1 ? 1 : MAX_SPAN; }

    /// How much a cell gives to the pixel at `phase` of its block number `block`.
    [[nodiscard]] double toPixel(int phase, int block) const {
        return weights_[phase * MAX_SPAN + block];
    }
    /// How much that pixel gives to the cell.
    [[nodiscard]] double toCell(int phase, int block) const {
        return toPixel(phase, block) / factor_;
    }

    /// The variance that decimating adds, in pixels squared. Interpolating adds the same.
    [[nodiscard]] double variance() const;

    /// The cells that cover these pixels.
    [[nodiscard]] Range cellsOver(int firstPixel, int count) const;

private:
    int factor_;
    std::vector<double> weights_;
};

/// A grid of cells over an image. The cells are 32F, or 64F for a 64F image.
struct Grid {
    Spline x;
    Spline y;

    [[nodiscard]] Rect cellsOver(Rect pixels) const;

    /// Computes cells from the image, extended by its border: down first, and then across. Each
    /// chain of fused multiply-adds runs phase by phase, and within a phase block by block.
    void decimate(const Source<Mat>& source, const Target<Mat>& cells) const;
    void decimate(const Source<device::Image>& source, const Target<device::Image>& cells) const;

    [[nodiscard]] Leases scratchToDecimate(Size cells, int type) const;

    /// Computes pixels from cellsOver(target.area()): across first, and then down. Each chain runs
    /// from a pixel's last cell to its first.
    void interpolate(const Mat& cells, const Target<Mat>& target) const;
    void interpolate(const device::Image& cells, const Target<device::Image>& target) const;
};

}  // namespace cv::oclfilters
