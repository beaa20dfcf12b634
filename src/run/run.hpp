#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// Runs an operation for a public function: creates `dst`, picks the backend, and takes care of
/// regions, overlap and fallback. The inputs have one size.
void run(const Arguments& arguments, const Operation& operation, const std::vector<Input>& inputs,
         OutputArray dst, int borderType);

}  // namespace cv::oclfilters
