#pragma once

#include <string>

#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// The kernel `formula`, which follows opencl/pipeline/formula.cl. A formula has no names, so none
/// of a caller's can get into it.
std::string writeKernel(const Formula& formula);

/// The function `blend` of opencl/common/blend.cl, for a formula of two sources that is per sample.
std::string writeBlend(const Formula& formula, int filtered);

}  // namespace cv::oclfilters
