#pragma once

#include <cstddef>
#include <cstdint>

namespace cv::oclfilters::cpu {

/// Widens `count` samples of the given depth. The int16_t overload accepts only 8U, and the float
/// overload does not accept 64F.
void widen(const void* samples, int depth, int16_t* values, size_t count);
void widen(const void* samples, int depth, float* values, size_t count);
void widen(const void* samples, int depth, double* values, size_t count);

/// Ties go up only in exact sums of integers, to which a half can be added without rounding.
enum class Ties { TO_EVEN, UP };

/// Rounds and saturates `count` values to the given depth. The float overload cannot write 64F.
void narrow(const float* values, void* samples, int depth, size_t count, Ties ties = Ties::TO_EVEN);
void narrow(const double* values, void* samples, int depth, size_t count,
            Ties ties = Ties::TO_EVEN);

}  // namespace cv::oclfilters::cpu
