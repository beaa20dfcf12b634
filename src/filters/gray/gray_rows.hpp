#pragma once

#include <array>
#include <cstddef>

#include "filters/gray/gray.hpp"

namespace cv::oclfilters::cpu {

/// A row of colour pixels, packed or planar.
struct ColourRow {
    std::array<const void*, 3> channels;  ///< The first sample of each channel.
    size_t stride;                        ///< Samples from one pixel to the next.
    int depth;
};

// These two write `count` gray samples. Neither takes 64F.

void fixedPointGray(const ColourRow& row, const GrayWeights& weights, void* gray, size_t count);

/// `grayDepth` is the row's depth, or 32F.
void floatGray(const ColourRow& row, const GrayWeights& weights, void* gray, int grayDepth,
               size_t count);

}  // namespace cv::oclfilters::cpu
