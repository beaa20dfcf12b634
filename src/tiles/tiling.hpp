#pragma once

#include <vector>

#include "core/arguments.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// What a tiled job needs memory for.
struct TiledJob {
    /// The strips of a stream that are in memory: one is read while the others are computed.
    static constexpr int STRIPS = 3;

    const Operation& operation;
    std::vector<int> inputTypes;
    Size size;
    Size whole;
    int devices;
    bool isStreamed = false;
    size_t overlapCopyBytes = 0;
};

struct Tiling {
    Size tile;  ///< The largest.
    int lanesPerDevice;

    /// The fastest that fits the budget. Refuses a budget that none does.
    static Tiling choose(const Arguments& arguments, const TiledJob& job, size_t budget);
};

}  // namespace cv::oclfilters
