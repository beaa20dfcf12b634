#pragma once

#include <functional>
#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/sequence.hpp"

namespace cv::oclfilters {

/// Runs the passes of a public function: creates `dst`, picks the backend, and takes care of
/// regions, overlap and fallback. Passes that change size take BORDER_ISOLATED.
void run(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
         OutputArray dst, int borderType);

/// The same for one operation that reads every input.
void run(const Arguments& arguments, const Operation& operation, const std::vector<Input>& inputs,
         OutputArray dst, int borderType);

/// For a rare case that imgproc takes and we have not built. `call` computes it on the CPU.
void runInImgproc(const Arguments& arguments, const char* cause, const Input& input,
                  OutputArray dst, const std::function<void(const Mat& src, Mat& dst)>& call);

}  // namespace cv::oclfilters
