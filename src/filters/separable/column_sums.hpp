#pragma once

#include "cpu/weighted_sum.hpp"

namespace cv::oclfilters::cpu {

constexpr int SHARED_ROWS = 4;

/// What `evaluate` gives for SHARED_ROWS output rows, `pitch` floats apart, at half the cost: each
/// sample is loaded once for all of them. Output row i reads from sum.rows[i] on.
///
/// For one block of at least SHARED_ROWS - 1 taps, and no delta.
void sumSharedRows(const WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                   size_t count);

}  // namespace cv::oclfilters::cpu
