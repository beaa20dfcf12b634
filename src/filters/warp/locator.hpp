#pragma once

#include "filters/warp/warp.hpp"

namespace cv::oclfilters::cpu {

/// The positions of a run of output pixels. Each array has x first and y second.
struct PositionRun {
    static constexpr int LENGTH = 128;

    std::array<std::array<int, LENGTH>, 2> pixels{};
    std::array<std::array<int, LENGTH>, 2> steps{};
};

/// These fill the whole run, which starts at this pixel of the matrix's block.
void locateInFixedPoint(const BlockMatrix& matrix, Point first, int stepBits, PositionRun& run);
void locateInPerspective(const BlockMatrix& matrix, Point first, int stepBits, PositionRun& run);

/// `first` and `second` point into the maps.
void locateInMaps(Warp::Positions kind, const uchar* first, const uchar* second, int count,
                  int stepBits, PositionRun& run);

}  // namespace cv::oclfilters::cpu
