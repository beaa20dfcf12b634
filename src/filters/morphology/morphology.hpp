#pragma once

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "core/arguments.hpp"
#include "core/sequence.hpp"

namespace cv::oclfilters {

/// The checked arguments of morphologyEx.
struct Morphology {
    int op;
    Mat kernel;  ///< The caller's own, because converting a large one would outlast the filter.
    Point anchor;
    int iterations;
    Scalar borderValue;

    static Morphology of(const Arguments& arguments, int op, InputArray kernel,
                         Point anchor = {-1, -1}, int iterations = 1,
                         const Scalar& borderValue = morphologyDefaultBorderValue());

    [[nodiscard]] Sequence passes(int type) const;
};

}  // namespace cv::oclfilters
