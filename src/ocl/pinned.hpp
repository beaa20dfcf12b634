#pragma once

#include <opencv2/core/ocl.hpp>

namespace cv::oclfilters::device {

/// A Mat of pinnedAllocator(), for a context that need not be this thread's.
Mat pinnedMat(const ocl::OpenCLExecutionContext& context, Size size, int type);

/// Frees the blocks that pinnedAllocator() keeps for reuse.
void releasePinnedBlocks();

}  // namespace cv::oclfilters::device
