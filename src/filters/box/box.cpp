#include "filters/box/box.hpp"

#include "filters/separable/separable.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

void apply(const char* function, InputArray src, OutputArray dst, int ddepth, Size ksize,
           Point anchor, bool normalize, int borderType) {
    const Arguments arguments(function);
    const Input input = arguments.image("src", src);
    arguments.checkWindow("ksize", ksize);
    const bool givesInts = ddepth >= 0 && CV_MAT_DEPTH(ddepth) == CV_32S && input.depth() < CV_32S;
    const int depth = givesInts ? CV_32S : arguments.outputDepth(ddepth, input);
    const BoxWindow window{ksize, arguments.anchor(anchor, ksize), normalize};
    run(arguments, *makeBox(window, input.depth(), CV_MAKETYPE(depth, input.channels())), {input},
        dst, borderType);
}

}  // namespace

std::shared_ptr<const Operation> makeBox(const BoxWindow& window, int sourceDepth, int outputType) {
    if (sourceDepth < CV_32F) {
        return std::make_shared<IntegerBox>(window, outputType);
    }
    // A running sum of floats would keep a NaN for ever, and lose all else to a huge value.
    const auto weights = [&](int taps) {
        return std::vector<double>(taps, window.normalizes ? 1.0 / taps : 1.0);
    };
    return std::make_shared<Separable>(
        Separable::Kernel{weights(window.size.width), weights(window.size.height), window.anchor},
        outputType);
}

void boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize, Point anchor,
               bool normalize, int borderType) {
    apply("boxFilter", src, dst, ddepth, ksize, anchor, normalize, borderType);
}

void blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType) {
    apply("blur", src, dst, -1, ksize, anchor, true, borderType);
}

}  // namespace cv::oclfilters
