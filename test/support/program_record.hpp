#pragma once

#include <filesystem>

namespace cv::oclfilters::test {

/// From now on, saves each program that is built from source as a file that compiles alone.
void recordProgramsIn(const std::filesystem::path& folder);

}  // namespace cv::oclfilters::test
