#pragma once

#include <string>

#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// The kernel `formula`, which follows opencl/pipeline/formula.cl. A formula has no names, so none
/// of a caller's can get into it.
std::string writeKernel(const Formula& formula);

/// The functions that opencl/pipeline/before.cl and after.cl declare, and the macros that those
/// files need first.
std::string writeBefore(const Formula& formula);
std::string writeAfter(const Formula& formula);
std::string macrosOfBefore(const Formula& formula);
std::string macrosOfAfter(const Formula& formula);

}  // namespace cv::oclfilters
