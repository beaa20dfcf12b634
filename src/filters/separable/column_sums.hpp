#pragma once

#include "cpu/weighted_sum.hpp"

namespace cv::oclfilters::cpu {

constexpr int SHARED_ROWS = 4;

/// What `evaluate` gives for SHARED_ROWS output rows, `pitch` floats apart, at half the cost: each
/// sample is widened once for all of them. Output row i reads from sum.rows[i] on.
///
/// For one block of taps, no delta and integer samples. Rows outside a window get a weight of zero,
/// which changes no sum of finite values.
void sumSharedRows(const WeightedSum<float>& sum, int rowDepth, float* out, size_t pitch,
                   size_t count);

}  // namespace cv::oclfilters::cpu
