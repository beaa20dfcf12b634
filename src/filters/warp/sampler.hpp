#pragma once

#include <memory>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// How a warp reads its source between pixels and beyond the edges.
///
/// A position is a pixel and a number of steps towards the next. Linear sampling blends across and
/// then down, each as a + share * (b - a). The others sum each row and then the rows, in chains of
/// fused multiply-adds from zero. A tap whose weight is zero does not spread a NaN.
struct Sampler {
    /// Positions stop this far out, and NaN lies there too.
    static constexpr int FAR = 1 << 29;

    int taps;  ///< Along each axis: 1, 2, 4 or 8.
    int border;
    bool isTransparent;  ///< The output keeps the pixels whose position is not in the source.
    Scalar blank;        ///< Beyond a constant border.

    /// `name` is that of the argument with the method, whose other flags are cleared.
    static Sampler of(const Arguments& arguments, const char* name, int method, int borderMode,
                      const Scalar& blank);

    [[nodiscard]] int stepBits() const { return taps == 1 ? 0 : taps == 2 ? 14 : 11; }

    /// How many taps lie before the position's pixel.
    [[nodiscard]] int lead() const { return (taps - 1) / 2; }

    /// For 4 or 8 taps, a row of floats for each step.
    [[nodiscard]] const std::shared_ptr<const Mat>& weights() const;

    /// The pixel beyond a constant border.
    [[nodiscard]] Mat blankPixel(int type) const;

    /// The pixels that positions from `low` to `high` may read, along an axis of this length.
    [[nodiscard]] Range reads(double low, double high, int length) const;
};

}  // namespace cv::oclfilters
