#pragma once

#include "core/operation.hpp"
#include "filters/resize/tap_table.hpp"

/// A resize with two or four taps on each axis, such as a linear or cubic reduction, as one loop
/// from the source to the output. It gives the bytes of Resample's float sums, taken down first.
namespace cv::oclfilters::cpu {

/// Whether the tables have such taps, and the band suits the vectors of this processor.
bool canSumFewTaps(const TapTable& x, const TapTable& y, const Target<Mat>& band);

/// canSumFewTaps must hold for these arguments.
void sumFewTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                const Target<Mat>& band, bool tiesUp);

}  // namespace cv::oclfilters::cpu
