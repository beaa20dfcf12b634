#pragma once

#include <string_view>
#include <vector>

#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

struct Script {
    std::vector<Expr> results;
    std::vector<Expr> parameters;  ///< All that the text declares, used or not.
};

/// Reads the text form. The grammar is in docs/pipelines.md.
Script parseScript(std::string_view text);

}  // namespace cv::oclfilters
