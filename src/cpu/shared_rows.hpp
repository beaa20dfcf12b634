#pragma once

#include "cpu/weighted_sum.hpp"

namespace cv::oclfilters::cpu {

constexpr int SHARED_ROWS = 4;

/// Computes SHARED_ROWS output rows, `pitch` floats apart, with the same results as `evaluate`. It
/// is about twice as fast, because it loads each sample once for all the rows.
///
/// The weights are those of a kernel, column by column, and a block has whole columns. A column has
/// at least SHARED_ROWS - 1 taps. Output row i reads its first column from sum.rows[i] on, and each
/// later column `columnStride` samples further to the right.
void sumSharedRows(const WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                   size_t count, size_t columnStride = 0);

}  // namespace cv::oclfilters::cpu
