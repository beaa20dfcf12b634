#pragma once

#include <vector>

#include "core/sequence.hpp"

namespace cv::oclfilters {

/// A filter's pass, and the formulas that run in its kernels on a device. Each is named by the
/// first image that it gives.
struct Joining {
    static constexpr int NONE = -1;

    int before;
    int filter;
    int after;
};

/// Finds the formulas that alone read a filter's result, or that a filter alone reads.
std::vector<Joining> findJoinings(const Sequence& apart);

/// The same sequence, with one operation for each of those. `sizes` are those of its inputs.
Sequence withJoinings(Sequence apart, std::vector<Size> sizes);

}  // namespace cv::oclfilters
