#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// Rows that start on 16 bytes take the kernels' widest loads and stores.
inline size_t scratchStep(int cols, int type) {
    return alignSize(static_cast<size_t>(cols) * CV_ELEM_SIZE(type), 16);
}

inline size_t scratchBytes(Size size, int type) {
    return scratchStep(size.width, type) * size.height;
}

/// A bound on temporary images. A pool lends any buffer for any smaller image, so it must be able
/// to hold `count` of the largest.
struct Leases {
    int count = 0;  ///< At one time.
    size_t largest = 0;

    static Leases of(Size size, int type, int count = 1) {
        return {count, scratchBytes(size, type)};
    }

    /// Both at the same time.
    Leases operator+(Leases other) const {
        return {count + other.count, std::max(largest, other.largest)};
    }

    /// One after the other.
    Leases operator|(Leases other) const {
        return {std::max(count, other.count), std::max(largest, other.largest)};
    }
};

}  // namespace cv::oclfilters
