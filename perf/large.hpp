#pragma once

namespace cv::oclfilters::perf {

/// Tiles, streamed rows and frames, all from host memory to host memory.
void addLargeImageBenchmarks();

}  // namespace cv::oclfilters::perf
