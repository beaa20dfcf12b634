#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// Pads each row to 16 bytes, so that kernels can use their widest loads and stores.
inline size_t scratchStep(int cols, int type) {
    return alignSize(static_cast<size_t>(cols) * CV_ELEM_SIZE(type), 16);
}

inline size_t scratchBytes(Size size, int type) {
    return scratchStep(size.width, type) * size.height;
}

/// An upper bound on the temporary images that some work needs. A pool lends any buffer for any
/// smaller image, so it must be able to hold `count` of the largest.
struct Leases {
    int count = 0;  ///< How many are in use at one time.
    size_t largest = 0;

    static Leases of(Size size, int type, int count = 1) {
        return {count, scratchBytes(size, type)};
    }

    /// The bound when both sets of images are in use at the same time.
    Leases operator+(Leases other) const {
        return {count + other.count, std::max(largest, other.largest)};
    }

    /// The bound when one set of images is used after the other.
    Leases operator|(Leases other) const {
        return {std::max(count, other.count), std::max(largest, other.largest)};
    }
};

}  // namespace cv::oclfilters
