#include "filters/warp/mapping.hpp"

#include <cfloat>

namespace cv::oclfilters {
namespace {

Matx33d fromCorner(const Matx33d& matrix, Point corner) {
    return matrix * Matx33d(1, 0, corner.x, 0, 1, corner.y, 0, 0, 1);
}

/// Returns an upper bound on the magnitude that this row of the matrix gives for any pixel of an
/// image of this size.
double boundOf(const Matx33d& matrix, int row, Size size) {
    return std::abs(matrix(row, 0)) * size.width + std::abs(matrix(row, 1)) * size.height +
           std::abs(matrix(row, 2));
}

/// A device may take a denormal for zero.
float withoutDenormals(double value) {
    return std::abs(value) < 1e-30
               ? 0
               : static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

}  // namespace

bool BlockMatrix::fitsFixedPoint(const Matx33d& matrix, Size output) {
    // A kernel may work out positions some way past the output's edge.
    const Size padded = output + Size(256, 256);
    return matrix.row(2) == Matx13d(0, 0, 1) &&
           std::max(boundOf(matrix, 0, padded), boundOf(matrix, 1, padded)) < 0x1p29;
}

BlockMatrix BlockMatrix::inFixedPoint(const Matx33d& matrix, Point corner, int stepBits) {
    const Matx33d own = fromCorner(matrix, corner);
    BlockMatrix block;
    for (size_t i = 0; i < block.fixed.size(); ++i) {
        const int64_t halfStep = i % 3 == 2 ? int64_t{1} << (FRACTION_BITS - stepBits - 1) : 0;
        block.fixed[i] = std::llround(std::ldexp(own.val[i], FRACTION_BITS)) + halfStep;
    }
    return block;
}

BlockMatrix BlockMatrix::inFloats(const Matx33d& matrix, Rect block) {
    const Matx33d moved = fromCorner(matrix, block.tl());
    const Matx33d own =
        moved * std::ldexp(1.0, -std::ilogb(std::max(boundOf(moved, 2, block.size()), DBL_MIN)));
    BlockMatrix split;
    for (int i = 0; i < 9; ++i) {
        const double unit = std::ldexp(
            1.0, std::ilogb(std::clamp(boundOf(own, i / 3, block.size()), 1e-20, 1e40)) - 22);
        const double high = std::rint(own.val[i] / unit) * unit;
        split.high[i] = withoutDenormals(high);
        split.low[i] = withoutDenormals(own.val[i] - high);
    }
    return split;
}

Matx33d towardsSource(const Arguments& arguments, const char* name,
                      const std::vector<double>& entries, bool isInverse) {
    Matx33d matrix = Matx33d::eye();
    for (size_t i = 0; i < entries.size(); ++i) {
        if (!(std::abs(entries[i]) <= FLT_MAX)) {
            arguments.refuse(
                format("%s holds %g; use numbers that are finite as floats", name, entries[i]));
        }
        matrix.val[i] = entries[i];
    }
    // The determinant is lost if it is no more than the rounding of its terms.
    Matx33d adjugate;
    double terms = 0;
    for (int i = 0; i < 9; ++i) {
        const auto at = [&](int down, int across) {
            return matrix((i % 3 + down) % 3, (i / 3 + across) % 3);
        };
        adjugate.val[i] = at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
        terms += i % 3 == 0 ? std::abs(at(0, 0)) *
                                  (std::abs(at(1, 1) * at(2, 2)) + std::abs(at(1, 2) * at(2, 1)))
                            : 0;
    }
    const double determinant = (matrix * adjugate)(0, 0);
    if (!(std::abs(determinant) > 4 * DBL_EPSILON * terms) || std::abs(determinant) < 1e-150) {
        arguments.refuse(
            format("%s is singular, and would flatten the image to a line or a point; use one that "
                   "has an inverse",
                   name));
    }
    if (isInverse) {
        return matrix;
    }
    // An affine matrix keeps its last row exactly.
    const bool isAffine = matrix.row(2) == Matx13d(0, 0, 1);
    for (double& entry : adjugate.val) {
        entry /= determinant;
    }
    adjugate(2, 2) = isAffine ? 1 : adjugate(2, 2);
    return adjugate;
}

std::vector<double> towardsCorners(const std::vector<double>& corners, Size output) {
    const auto corner = [&](size_t i) { return Point2d(corners[2 * i], corners[2 * i + 1]); };
    // The unit square goes to the corners. Its far corner decides how much each axis converges.
    const Point2d fromRight = corner(1) - corner(2);
    const Point2d fromBottom = corner(3) - corner(2);
    const Point2d skew = corner(0) - corner(1) - fromBottom;
    const double scale = fromRight.cross(fromBottom);
    const double across = skew.cross(fromBottom);
    const double down = fromRight.cross(skew);
    const Point2d right = corner(1) * (scale + across) - corner(0) * scale;
    const Point2d bottom = corner(3) * (scale + down) - corner(0) * scale;
    const Matx33d matrix = Matx33d(right.x, bottom.x, corner(0).x * scale, right.y, bottom.y,
                                   corner(0).y * scale, across, down, scale) *
                           Matx33d::diag({1.0 / std::max(output.width - 1, 1),
                                          1.0 / std::max(output.height - 1, 1), 1});
    return {std::begin(matrix.val), std::end(matrix.val)};
}

}  // namespace cv::oclfilters
