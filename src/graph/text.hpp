#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Numbers and names in messages and in generated source.
namespace cv::oclfilters {

unsigned bitsOf(float number);

/// Reads back as the same float, whatever the locale.
std::string shortestDecimal(float number);

/// In single quotes, and cut short if it is long.
std::string inQuotes(std::string_view name);

/// The name that the fewest typing mistakes turn into `typed`. `known` is not empty.
std::string nearestName(std::string_view typed, const std::vector<std::string>& known);

}  // namespace cv::oclfilters
