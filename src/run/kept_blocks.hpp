#pragma once

#include <vector>

#include <opencv2/core.hpp>

/// The host memory that calls leave for later ones. If it were freed, the system would take it back
/// and clear it again for each frame, which can take longer than the filters do.
namespace cv::oclfilters::kept_blocks {

/// A block of at least this many bytes, and not many more. It is empty if none is kept.
Mat take(size_t bytes);

/// Keeps those blocks that are worth it, and frees the oldest beyond a limit.
void keep(const std::vector<Mat>& blocks);

void release();

}  // namespace cv::oclfilters::kept_blocks
