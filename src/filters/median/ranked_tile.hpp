#pragma once

#include <cstdint>
#include <vector>

#include <opencv2/core.hpp>

namespace cv::oclfilters::cpu {

/// One channel of a tile in sorted order, cut into bins of equal count.
struct RankedTile {
    /// Bins hold a multiple of this many places, so that they are scanned in whole vectors.
    static constexpr int SCAN_LANES = 16;

    int binSize;
    std::vector<uint16_t> xs;  ///< By rank. The padding lies outside every window.
    std::vector<uint16_t> ys;
    Mat_<uchar> bins;  ///< By pixel.

    /// `keys` are those of cpu/rank_keys.hpp.
    RankedTile(const Mat& keys, int channel);
};

}  // namespace cv::oclfilters::cpu
