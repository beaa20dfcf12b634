#pragma once

#include "core/operation.hpp"
#include "filters/resize/tap_table.hpp"

/// A resize with two taps on each axis, such as a linear reduction, as one loop from the source to
/// the output. It gives the bytes of Resample's float sums, taken down first.
namespace cv::oclfilters::cpu {

/// Whether both tables have two taps, and the band suits the vectors of this processor.
bool canSumTwoTaps(const TapTable& x, const TapTable& y, const Target<Mat>& band);

/// canSumTwoTaps must hold for these arguments.
void sumTwoTaps(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                const Target<Mat>& band, bool tiesUp);

}  // namespace cv::oclfilters::cpu
