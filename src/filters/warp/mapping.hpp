#pragma once

#include <array>
#include <cstdint>

#include "core/arguments.hpp"

namespace cv::oclfilters {

/// A matrix that takes one block of the output to the source, in a form that is accurate with no
/// doubles. Its x and y count from the block's corner. It must match opencl/warp/positions.cl.
struct BlockMatrix {
    /// Blocks are fixed by whole-image coordinates, so that tiles agree on them.
    static constexpr int SIDE = 1 << 14;
    static constexpr int FRACTION_BITS = 32;

    /// The two rows of an affine matrix, in fixed point, with half a step added for rounding.
    std::array<int64_t, 6> fixed{};
    /// Any other is the sum of these two. The entries of each row of `high` are whole multiples of
    /// one power of two, with so few bits that floats evaluate that row exactly.
    std::array<float, 9> high{};
    std::array<float, 9> low{};

    /// Whether `fixed` holds every position of this output.
    static bool fitsFixedPoint(const Matx33d& matrix, Size output);

    static BlockMatrix inFixedPoint(const Matx33d& matrix, Point corner, int stepBits);
    static BlockMatrix inFloats(const Matx33d& matrix, Rect block);
};

/// The matrix that takes the output to the source. `entries` has 6 or 9, and goes the other way
/// unless it `isInverse`. Refuses one that is singular or not finite.
Matx33d towardsSource(const Arguments& arguments, const char* name,
                      const std::vector<double>& entries, bool isInverse);

/// The entries that take an output's corner pixels to these four points, clockwise from the top
/// left.
std::vector<double> towardsCorners(const std::vector<double>& corners, Size output);

}  // namespace cv::oclfilters
