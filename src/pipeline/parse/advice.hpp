#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cv::oclfilters {

/// The end of the message for an unknown word. It says what to write in a formula instead, or else
/// gives the nearest of the `known` names. It may be empty.
std::string adviceOn(std::string_view word, const std::vector<std::string>& known = {});

}  // namespace cv::oclfilters
