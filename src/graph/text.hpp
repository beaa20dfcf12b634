#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Places, numbers and names in messages and in generated source.
namespace cv::oclfilters {

/// Lines and columns count from 1. A node that was built in C++ has line 0.
struct TextPosition {
    int line = 0;
    int column = 0;

    [[nodiscard]] std::string describe() const;
};

/// Throws an ArgumentError of BAD_TEXT, or with no position one of BAD_VALUE.
[[noreturn]] void refuseText(TextPosition position, const std::string& problem);

unsigned bitsOf(float number);

/// The shortest text that reads back as the same float, whatever the locale.
std::string shortestDecimal(float number);

struct LeadingNumber {
    double value;   ///< Infinite if a double cannot hold it.
    size_t length;  ///< 0 if the text does not start with a number.
};

/// Reads a decimal number, whatever the locale. Apple's library lacks std::from_chars for that.
LeadingNumber leadingNumber(std::string_view text);

/// In single quotes, and cut short if it is long.
std::string inQuotes(std::string_view name);

/// Joins them like the arguments of a call, in brackets and between commas.
std::string bracketed(const std::vector<std::string>& arguments);

/// The end of a message that offers the name that was most likely meant. Empty if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace cv::oclfilters
