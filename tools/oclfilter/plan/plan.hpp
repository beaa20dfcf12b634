#pragma once

#include "pixels/result.hpp"
#include "plan/steps.hpp"

namespace oclfilter {

/// One pipeline for all the steps. It carries alpha and holes through them, and ends in the depth
/// to be saved.
struct Plan {
    cv::oclfilters::Pipeline pipeline;
    std::vector<Result> results;
    std::vector<cv::Size> inputSizes;
    std::vector<int> inputTypes;

    /// `depth` is that of all results, or -1 to let the input and the steps decide.
    static Plan of(const Steps& steps, const std::vector<Result>& inputs, int depth);
};

}  // namespace oclfilter
