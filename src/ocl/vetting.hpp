#pragma once

#include <opencv2/core/ocl.hpp>

namespace cv::oclfilters::device {

/// Throws, with the reason, if the driver is known to be faulty or its arithmetic differs from the
/// CPU's. A device is examined once in a process, by a small kernel on a queue of its own.
void checkTrust(const ocl::OpenCLExecutionContext& context);

}  // namespace cv::oclfilters::device
