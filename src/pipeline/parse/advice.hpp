#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cv::oclfilters {

/// The end of the message for an unknown word: what a formula has in its place, or else the nearest
/// of the `known` names. It may be empty.
std::string adviceOn(std::string_view word, const std::vector<std::string>& known = {});

}  // namespace cv::oclfilters
