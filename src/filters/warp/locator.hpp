#pragma once

#include "filters/warp/warp.hpp"

namespace cv::oclfilters::cpu {

/// The positions of a run of output pixels. Each array has x first and y second.
struct alignas(64) PositionRun {
    static constexpr int LENGTH = 256;

    std::array<std::array<int, LENGTH>, 2> pixels{};
    std::array<std::array<int, LENGTH>, 2> steps{};
};

/// These fill `count` positions, and more up to a whole vector. The run starts at the pixel `first`
/// of the matrix's block. With no `stepBits`, the steps may stay as they are.
void locateInFixedPoint(const BlockMatrix& matrix, Point first, int count, int stepBits,
                        PositionRun& run);
void locateInPerspective(const BlockMatrix& matrix, Point first, int count, int stepBits,
                         PositionRun& run);

/// `first` and `second` point into the maps.
void locateInMaps(Warp::Positions kind, const uchar* first, const uchar* second, int count,
                  int stepBits, PositionRun& run);

}  // namespace cv::oclfilters::cpu
