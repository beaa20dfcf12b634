#pragma once

namespace cv::oclfilters::perf {

/// Registers the costs around the kernels: issuing a call, and moving pixels to and from the
/// device.
void addOverheadBenchmarks();

}  // namespace cv::oclfilters::perf
