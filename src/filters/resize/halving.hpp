#pragma once

#include "core/operation.hpp"
#include "filters/resize/tap_table.hpp"

/// A reduction by a half is the mean of four samples. For integers that needs no wider lanes than
/// the samples' own, and gives the bytes that floats do.
namespace cv::oclfilters::cpu {

/// The part of the output, from its origin on, that `halve` can compute. It is empty for most
/// tables and types.
Size halvedPart(const TapTable& x, const TapTable& y, int sourceType, int outputType);

/// The strip must lie within halvedPart.
void halve(const Source<Mat>& source, const Target<Mat>& strip, bool tiesUp);

}  // namespace cv::oclfilters::cpu
