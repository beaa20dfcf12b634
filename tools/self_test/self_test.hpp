#pragma once

#include <ostream>

namespace cv::oclfilters::test {

/// On the device, the first type of each function takes a few minutes, and all of them far longer.
enum class Types { FIRST, ALL };

/// Checks the pinned hashes on the CPU and on this thread's OpenCL device, if it has one, and times
/// a few filters. Returns whether all was right.
bool selfTest(std::ostream& report, Types types);

}  // namespace cv::oclfilters::test
