#pragma once

#include <functional>
#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/sequence.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {

/// Where a call with this output runs, unless the device fails.
Backend backendFor(OutputArray dst);

/// The border type for passes that read nothing past the image's edge, or bring their own border.
constexpr int WHOLE_IMAGES = BORDER_REPLICATE | BORDER_ISOLATED;

/// Runs the passes of a public function: creates `dst`, picks the backend, and takes care of
/// regions, overlap and fallback. Passes that change size take BORDER_ISOLATED.
void run(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
         OutputArray dst, int borderType);

/// Runs a public function that is a single operation, which reads every input.
void run(const Arguments& arguments, const Operation& operation, const std::vector<Input>& inputs,
         OutputArray dst, int borderType);

/// Runs passes whose result is a single float, and waits for it. `dst` only picks the backend.
float measure(const Arguments& arguments, Sequence sequence, const std::vector<Input>& inputs,
              OutputArray dst);

/// Runs a rare case that has no Operation. `call` computes it on the CPU, mostly through imgproc.
void runOnHost(const Arguments& arguments, const char* cause, const Input& input, OutputArray dst,
               const std::function<void(const Mat& src, Mat& dst)>& call);

}  // namespace cv::oclfilters
