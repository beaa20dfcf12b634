#pragma once

#include "filters/colour/conversion.hpp"

namespace cv::oclfilters::cpu {

/// A row of packed pixels with 1, 3 or 4 channels, or with APART a row of three separate planes.
struct PixelRow {
    static constexpr int APART = 0;

    std::array<const void*, 3> starts;  ///< Packed pixels have only the first.
    int channels;
};

/// The result has 3 or 4 channels, and does not overlap the source.
void convertRow(const Conversion& conversion, const PixelRow& source, void* pixels, size_t count);

}  // namespace cv::oclfilters::cpu
