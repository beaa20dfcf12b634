#pragma once

#include <cstddef>

namespace cv::oclfilters::cpu {

/// Widens `count` samples of the given depth. Floats do not take 64F.
void widen(const void* samples, int depth, float* values, size_t count);
void widen(const void* samples, int depth, double* values, size_t count);

}  // namespace cv::oclfilters::cpu
