#include <array>
#include <cctype>
#include <string>

#include "bindings.hpp"
#include "opencv2/oclfilters.hpp"

namespace cv::oclfilters::python {
namespace {

/// cv2 has COLOR_BGR2YCrCb as COLOR_BGR2YCR_CB too.
std::string inCapitals(const std::string& name) {
    std::string capitals;
    char last = '_';
    for (const char letter : name) {
        if (std::islower(last) != 0 && std::isupper(letter) != 0) {
            capitals += '_';
        }
        capitals += static_cast<char>(std::toupper(letter));
        last = letter;
    }
    return capitals;
}

struct Constant {
    const char* name;
    int value;
};

}  // namespace

void defineConstants(nb::module_& module) {
    // The build finds the names in OpenCV's headers and in ours.
    for (const auto& [name, value] : std::initializer_list<Constant>{
#include "constants.inc"
         }) {
        module.attr(name) = value;
        module.attr(inCapitals(name).c_str()) = value;
    }
    constexpr std::array DEPTHS{"8U", "8S", "16U", "16S", "32S", "32F", "64F", "16F"};
    for (int depth = CV_8U; depth <= CV_16F; ++depth) {
        module.attr(format("CV_%s", DEPTHS[depth]).c_str()) = depth;
        module.def(
            format("CV_%sC", DEPTHS[depth]).c_str(),
            [depth](int channels) { return Type{CV_MAKETYPE(depth, channels)}; }, "channels"_a,
            "The type of images with this many channels.");
        for (int channels = 1; channels <= 4; ++channels) {
            module.attr(format("CV_%sC%d", DEPTHS[depth], channels).c_str()) =
                Type{CV_MAKETYPE(depth, channels)};
        }
    }
    module.def(
        "CV_MAKETYPE", [](int depth, int channels) { return Type{CV_MAKETYPE(depth, channels)}; },
        "depth"_a, "cn"_a, "The type of images with this depth and this many channels.");
}

}  // namespace cv::oclfilters::python
