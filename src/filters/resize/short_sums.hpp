#pragma once

#include "core/operation.hpp"
#include "filters/resize/tap_table.hpp"

/// A reduction of 8U by a whole factor often has weights of a few bits, as a pyramid's and a
/// halving's are. Its sums are then exact in 16-bit lanes, with the bytes that floats give.
namespace cv::oclfilters::cpu {

constexpr int MAX_SHORT_TAPS = 5;

bool canSumInShorts(const TapTable& x, const TapTable& y, int channels);

void sumInShorts(const TapTable& x, const TapTable& y, const Source<Mat>& source,
                 const Target<Mat>& strip, bool tiesUp);

}  // namespace cv::oclfilters::cpu
