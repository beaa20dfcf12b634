#pragma once

#include <string>

#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// Writes the kernel `formula`, which is appended to opencl/pipeline/formula.cl. A Formula has no
/// names, so no name from a caller's text can get into the kernel.
std::string writeKernel(const Formula& formula);

/// The functions that opencl/pipeline/before.cl and after.cl declare, and the macros that those
/// files need first.
std::string writeBefore(const Formula& formula);
std::string writeAfter(const Formula& formula);
std::string macrosOfBefore(const Formula& formula);
std::string macrosOfAfter(const Formula& formula);

}  // namespace cv::oclfilters
