#pragma once

#include <vector>

#include "core/sequence.hpp"

namespace cv::oclfilters {

/// A filter's pass, and the Formulas that run as joints in its kernels on a device. Each is named
/// by the first image that it gives.
struct Joining {
    static constexpr int NONE = -1;

    int before;
    int filter;
    int after;
};

/// Finds each Formula that is the only reader of a filter's result, or whose only reader is a
/// filter.
std::vector<Joining> findJoinings(const Sequence& apart);

/// The same sequence, with one Operation for each filter and its joints. `sizes` are those of its
/// inputs.
Sequence withJoinings(Sequence apart, std::vector<Size> sizes);

}  // namespace cv::oclfilters
