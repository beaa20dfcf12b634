#pragma once

#include <algorithm>

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// One axis of a buffer that holds part of a whole image, with the rule for what lies beyond it.
/// Kernels receive these bytes as they are, so the layout must match `Axis` in
/// opencl/common/source.cl.
struct Axis {
    int origin;  ///< Whole-image coordinate of the buffer's first pixel.
    int count;   ///< Pixels in the buffer.
    int period;  ///< After how many pixels the extended image repeats, or 0 if it does not.
    int mirror;  ///< Within a period, position `p` shows the same pixel as `mirror - p`.

    static Axis make(int origin, int count, int whole, int border) {
        switch (border) {
        case BORDER_REFLECT:
            return {origin, count, 2 * whole, 2 * whole - 1};
        case BORDER_REFLECT_101:
            return {origin, count, 2 * whole - 2, 2 * whole - 2};
        case BORDER_WRAP:
            return {origin, count, whole, 2 * whole};
        default:
            return {origin, count, 0, 0};
        }
    }

    [[nodiscard]] bool holds(int coordinate) const {
        return coordinate >= origin && coordinate < origin + count;
    }

    /// The buffer index that a whole-image coordinate reads. Always inside the buffer.
    [[nodiscard]] int index(int coordinate) const {
        if (period > 0 && !holds(coordinate)) {
            const int phase = (coordinate % period + period) % period;
            coordinate = std::min(phase, mirror - phase);
        }
        return std::clamp(coordinate - origin, 0, count - 1);
    }
};

}  // namespace cv::oclfilters
