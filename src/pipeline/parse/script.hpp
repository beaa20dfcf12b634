#pragma once

#include <string_view>
#include <vector>

#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

/// What a text means, with its loops and functions written out.
struct Script {
    std::vector<Expr> results;
    std::vector<Expr> parameters;  ///< All that the text declares, used or not.

    static Script of(std::string_view text);
};

}  // namespace cv::oclfilters
