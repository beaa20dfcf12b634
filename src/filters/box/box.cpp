#include "filters/box/box.hpp"

#include <opencv2/imgproc.hpp>

#include "filters/box/float_box.hpp"
#include "filters/separable/thin.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// Up to this side, summing each window of floats on its own is faster than sharing the sums.
constexpr int MAX_DIRECT_SIDE = 15;

std::vector<double> weightsOf(int taps, bool normalizes) {
    std::vector<double> weights(taps, normalizes ? 1.0 / taps : 1.0);
    return weights;
}

std::shared_ptr<const Operation> wideBoxOfFloats(const BoxWindow& window, int outputType) {
    const auto along = [=](int axis, int type) {
        const auto [size, anchor, normalizes] = window;
        return std::make_shared<FloatBox>(
            axis == 0 ? BoxWindow{{size.width, 1}, {anchor.x, 0}, normalizes}
                      : BoxWindow{{1, size.height}, {0, anchor.y}, normalizes},
            type);
    };
    const auto weights = [=](int axis) {
        return std::pair(
            weightsOf(axis == 0 ? window.size.width : window.size.height, window.normalizes),
            axis == 0 ? window.anchor.x : window.anchor.y);
    };
    return std::make_shared<FoldedOnStrips>(std::make_shared<FloatBox>(window, outputType),
                                            FoldedOnStrips::Parts{along, weights});
}

void apply(const char* function, InputArray src, OutputArray dst, int ddepth, Size ksize,
           Point anchor, bool normalize, int borderType) {
    const Arguments arguments(function);
    const Input input = arguments.imageOfAnyDepth("src", src);
    arguments.checkWindow("ksize", ksize);
    if (input.depth() == CV_32S) {
        runOnHost(arguments, "CV_32S is left to imgproc", input, dst,
                  [&](const Mat& from, Mat& to) {
                      cv::boxFilter(from, to, ddepth, ksize, anchor, normalize, borderType);
                  });
        return;
    }
    arguments.checkDepth("src", input);
    const bool givesInts = ddepth >= 0 && CV_MAT_DEPTH(ddepth) == CV_32S && input.depth() < CV_32S;
    const int depth = givesInts ? CV_32S : arguments.outputDepth(ddepth, input);
    const BoxWindow window{ksize, arguments.anchor(anchor, ksize), normalize};
    run(arguments, *makeBox(window, input.depth(), CV_MAKETYPE(depth, input.channels())), {input},
        dst, borderType);
}

}  // namespace

FloatBox::Line FloatBox::Line::of(int taps, bool normalizes) {
    const double weight = normalizes ? std::ldexp(0.5, -std::ilogb(taps)) : 1;
    return {taps, static_cast<float>(weight),
            static_cast<float>(normalizes ? 1 / (weight * taps) : 1)};
}

std::shared_ptr<const Operation> makeBox(const BoxWindow& window, int sourceDepth, int outputType) {
    if (sourceDepth < CV_32F) {
        return std::make_shared<IntegerBox>(window, outputType);
    }
    // A running sum of floats would keep a NaN for ever, and lose all else to a huge value.
    const bool isSmall = std::max(window.size.width, window.size.height) <= MAX_DIRECT_SIDE;
    if (!isSmall && sourceDepth != CV_64F && CV_MAT_DEPTH(outputType) != CV_64F) {
        return wideBoxOfFloats(window, outputType);
    }
    return std::make_shared<Separable>(
        Separable::Kernel{weightsOf(window.size.width, window.normalizes),
                          weightsOf(window.size.height, window.normalizes), window.anchor},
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
