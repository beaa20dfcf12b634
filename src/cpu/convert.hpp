#pragma once

#include <cstddef>
#include <cstdint>

namespace cv::oclfilters::cpu {

/// Widens `count` samples of the given depth. Shorts take only 8U, and floats no 64F.
void widen(const void* samples, int depth, int16_t* values, size_t count);
void widen(const void* samples, int depth, float* values, size_t count);
void widen(const void* samples, int depth, double* values, size_t count);

}  // namespace cv::oclfilters::cpu
