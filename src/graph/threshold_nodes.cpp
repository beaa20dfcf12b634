// Thresholds and edges as nodes.

#include "filters/canny/canny.hpp"
#include "filters/gaussian/gaussian.hpp"
#include "graph/composite.hpp"
#include "graph/formulas.hpp"

namespace cv::oclfilters {

Expr thresholded(const Expr& x, const Expr& level, const Expr& maxval, int type) {
    // NaN is neither above the threshold, nor at or below it.
    switch (type) {
    case THRESH_BINARY:
        return select(x > level, maxval, 0);
    case THRESH_BINARY_INV:
        return select(x <= level, maxval, 0);
    case THRESH_TRUNC:
        return min(x, level);
    case THRESH_TOZERO:
        return select(x > level, x, 0);
    default:
        return select(x <= level, x, 0);
    }
}

Expr threshold(const Expr& x, const Expr& thresh, const Expr& maxval, int type) {
    if (type < THRESH_BINARY || type > THRESH_TOZERO_INV) {
        Arguments("threshold")
            .refuse(
                format("type is %d; use THRESH_BINARY, THRESH_BINARY_INV, THRESH_TRUNC, "
                       "THRESH_TOZERO or THRESH_TOZERO_INV, and otsu(x) or triangle(x) for thresh",
                       type));
    }
    return composite(
        {"threshold", {1.0 * type}}, {x, thresh, maxval}, {},
        [=](const auto& operands, const auto& types) {
            const int depth = CV_MAT_DEPTH(types[0]);
            return inDepth(
                thresholded(operands[0], depth < CV_32F ? floor(operands[1]) : operands[1],
                            operands[2], type),
                depth);
        },
        Composite::BY_CHANNEL);
}

void checkAdaptive(const Arguments& arguments, double maxValue, int method, int type,
                   int blockSize) {
    arguments.checkNotNan("maxValue", maxValue);
    if (method != ADAPTIVE_THRESH_MEAN_C && method != ADAPTIVE_THRESH_GAUSSIAN_C) {
        arguments.refuse(
            format("adaptiveMethod is %d; use ADAPTIVE_THRESH_MEAN_C or ADAPTIVE_THRESH_GAUSSIAN_C",
                   method));
    }
    if (type != THRESH_BINARY && type != THRESH_BINARY_INV) {
        arguments.refuse(
            format("thresholdType is %d; use THRESH_BINARY or THRESH_BINARY_INV", type));
    }
    if (blockSize < 3 || blockSize % 2 == 0 || blockSize > Arguments::MAX_KERNEL_SIDE) {
        arguments.refuse(format("blockSize is %d; use an odd number from 3 to %d", blockSize,
                                Arguments::MAX_KERNEL_SIDE));
    }
}

Expr adaptiveThreshold(const Expr& x, const Expr& maxValue, int adaptiveMethod, int thresholdType,
                       int blockSize, const Expr& C) {
    checkAdaptive(Arguments("adaptiveThreshold"), ExprNode::of(maxValue).constant.value_or(0),
                  adaptiveMethod, thresholdType, blockSize);
    const auto rewrite = [=](const std::vector<Expr>& operands, const std::vector<int>& types) {
        const int depth = CV_MAT_DEPTH(types[0]);
        const Expr image = inDepth(operands[0], depth);
        const std::vector<double> weights = gaussianOfSide(blockSize);
        const Expr mean = adaptiveMethod == ADAPTIVE_THRESH_MEAN_C
                              ? blur(image, blockSize)
                              : sepConvolve(image, weights, weights);
        return inDepth(thresholded(image - inDepth(mean, depth),
                                   adaptiveLevel(operands[2], thresholdType, depth),
                                   max(operands[1], 0), thresholdType),
                       depth);
    };
    return composite(
        {"adaptiveThreshold", {1.0 * adaptiveMethod, 1.0 * thresholdType, 1.0 * blockSize}},
        {x, maxValue, C}, {}, rewrite, Composite::BY_CHANNEL);
}

Expr canny(const Expr& x, const Expr& threshold1, const Expr& threshold2, int apertureSize,
           bool L2gradient) {
    checkAperture(Arguments("canny"), apertureSize);
    const auto check = [](const std::vector<int>& types) {
        checkUnsigned("canny", types[0], false);
    };
    const auto passes = [=](const Builtin::Use& use) {
        return cannyPasses(use.size, CV_MAT_CN(use.argumentType),
                           {use.scalars[0], use.scalars[1], L2gradient, apertureSize});
    };
    return sized(
        {x}, {"canny", {1.0 * apertureSize, L2gradient ? 1.0 : 0.0}},
        {{"threshold1", Scalar::FINITE, threshold1}, {"threshold2", Scalar::FINITE, threshold2}},
        {{}, sameSize, passes, CV_8U, Builtin::Scope::WHOLE_IMAGE, check});
}

}  // namespace cv::oclfilters
