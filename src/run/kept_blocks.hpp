#pragma once

#include <list>

#include <opencv2/core.hpp>

/// The host memory that calls leave for later ones. If it were freed, the system would take it back
/// and clear it again for each frame, which can take longer than the filters do.
namespace cv::oclfilters::kept_blocks {

/// Blocks move between lists by splicing, which cannot fail, so destructors may hand them on.
using Blocks = std::list<Mat>;

/// Gives one block of `bytes` to twice as many, or none.
Blocks take(size_t bytes);

/// Keeps the large blocks that come from OpenCV's own allocator, and frees the others. Past a limit
/// it frees the oldest too.
void keep(Blocks blocks);

/// Frees every block that is kept.
void release();

}  // namespace cv::oclfilters::kept_blocks
