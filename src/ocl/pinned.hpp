#pragma once

namespace cv::oclfilters::device {

/// Frees the blocks that pinnedAllocator() keeps for reuse.
void releasePinnedBlocks();

}  // namespace cv::oclfilters::device
