#include "pipeline/parse/advice.hpp"

#include <algorithm>

#include "graph/text.hpp"

namespace cv::oclfilters {

std::string adviceOn(std::string_view word, const std::vector<std::string>& known) {
    // These are words that people bring from C++, Python and imgproc.
    static const std::vector<std::pair<std::vector<std::string_view>, std::string>> HABITS{
        {{"src", "img", "image", "input"}, "the input is called 'in'"},
        {{"x", "y"}, "the input is called 'in', and a pixel's coordinates are 'col' and 'row'"},
        {{"cols", "rows", "width", "height"}, "use width(in) and height(in)"},
        {{"true", "false", "True", "False"}, "use 1 and 0"},
        {{"if", "where"}, "use select(condition, a, b)"},
        {{"filter2D"}, "use convolve"},
        {{"clip"}, "use clamp"},
        {{"boxFilter"}, "use blur or boxSum"},
        {{"MORPH_RECT", "MORPH_CROSS", "MORPH_ELLIPSE"}, "use rect(5), cross(5) or disc(5)"},
        {{"THRESH_OTSU", "THRESH_TRIANGLE"},
         "write threshold(x, otsu(x)) or threshold(x, triangle(x))"}};
    for (const auto& [words, advice] : HABITS) {
        if (std::count(words.begin(), words.end(), word) > 0) {
            return "; " + advice;
        }
    }
    return suggestion(word, known);
}

}  // namespace cv::oclfilters
