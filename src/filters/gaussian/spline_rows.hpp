#pragma once

#include <cstddef>
#include <vector>

namespace cv::oclfilters::cpu {

/// The horizontal half of moving between pixels and cells, for a factor above 1.
template <class Sum>
struct RowSpline {
    /// Rows need room for this many more blocks or cells at their end, which are read or written.
    static constexpr int SPARE = 12;

    size_t channels;
    size_t factor;
    std::vector<Sum> weights;  ///< Phase by phase, and within a phase block by block.
};

/// Computes `count` cells from the pixels that start with the first cell's first block.
void decimateRow(const RowSpline<float>& spline, const float* pixels, float* cells, size_t count);
void decimateRow(const RowSpline<double>& spline, const double* pixels, double* cells,
                 size_t count);

/// Computes `blocks` whole blocks of pixels from the cells that cover them.
void interpolateRow(const RowSpline<float>& spline, const float* cells, float* pixels,
                    size_t blocks);
void interpolateRow(const RowSpline<double>& spline, const double* cells, double* pixels,
                    size_t blocks);

}  // namespace cv::oclfilters::cpu
