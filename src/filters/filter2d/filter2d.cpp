#include "filters/filter2d/filter2d.hpp"

#include <cfloat>
#include <numeric>

#include "filters/filter2d/widened.hpp"
#include "filters/separable/separable.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

double commonDivisor(double a, double b) {
    return b == 0 ? std::abs(a) : commonDivisor(b, std::fmod(a, b));
}

/// A column and a row whose product is the kernel, if there are any. Unless its sums are exact,
/// they may miss it by as much as the rounding of its weights to floats does.
std::optional<Separable::Kernel> factorsOf(const Filter2D::Kernel& kernel) {
    const Mat_<double>& weights = kernel.weights;
    Point pivot;
    minMaxLoc(abs(weights), nullptr, nullptr, nullptr, &pivot);
    if (weights(pivot) == 0) {
        return std::nullopt;
    }
    const bool isExact = Widened::isExact({weights, {}}, CV_8U);
    std::vector<double> row(weights[pivot.y], weights[pivot.y] + weights.cols);
    // Either way the column is no larger than the kernel, so its pass cannot overflow first.
    const double scale =
        isExact ? std::accumulate(row.begin(), row.end(), 0.0, commonDivisor) : norm(row, NORM_L1);
    for (double& weight : row) {
        weight /= scale;
    }
    std::vector<double> column;
    double missed = 0;
    for (int y = 0; y < weights.rows; ++y) {
        column.push_back(weights(y, pivot.x) / row[pivot.x]);
        for (int x = 0; x < weights.cols; ++x) {
            missed += std::abs(weights(y, x) - column.back() * row[x]);
        }
    }
    if (missed > (isExact ? 0 : 2 * FLT_EPSILON * norm(weights, NORM_L1))) {
        return std::nullopt;
    }
    return Separable::Kernel{row, column, kernel.anchor, kernel.delta};
}

}  // namespace

std::shared_ptr<const Operation> makeFilter2D(const Filter2D::Kernel& kernel, int sourceDepth,
                                              int outputType) {
    constexpr int MAX_UNFACTORED_SIDE = 25;
    const bool hasDoubles = sourceDepth == CV_64F || CV_MAT_DEPTH(outputType) == CV_64F;
    if (CV_MAT_DEPTH(outputType) == CV_64F && Widened::isExact(kernel, sourceDepth)) {
        return std::make_shared<Widened>(
            std::make_shared<Filter2D>(kernel, CV_32FC(CV_MAT_CN(outputType))));
    }
    const Size size = kernel.weights.size();
    if (std::max(size.width, size.height) > MAX_UNFACTORED_SIDE &&
        std::min(size.width, size.height) > 2 && !hasDoubles) {
        if (auto factors = factorsOf(kernel)) {
            return std::make_shared<Separable>(std::move(*factors), outputType);
        }
    }
    return std::make_shared<Filter2D>(kernel, outputType);
}

std::vector<Rect> Filter2D::blocksFrom(int top) const {
    std::vector<Rect> blocks;
    for (int x = 0; x < size().width; x += BLOCK_SIDE) {
        blocks.push_back(Rect(x, top, BLOCK_SIDE, BLOCK_SIDE) & Rect(Point(), size()));
    }
    return blocks;
}

Filter2D::Kernel Filter2D::Kernel::sharpening(double amount) {
    Mat_<double> weights(3, 3, -amount);
    weights(1, 1) = 1 + 8 * amount;
    return {weights, {1, 1}};
}

void filter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel, Point anchor,
              double delta, int borderType) {
    const Arguments arguments("filter2D");
    const Input input = arguments.image("src", src);
    const Mat_<double> weights = arguments.kernel("kernel", kernel);
    const int type = CV_MAKETYPE(arguments.outputDepth(ddepth, input), input.channels());
    const Filter2D::Kernel checked{weights, arguments.anchor(anchor, weights.size()),
                                   arguments.delta(delta)};
    run(arguments, *makeFilter2D(checked, input.depth(), type), {input}, dst, borderType);
}

void sharpen(InputArray src, OutputArray dst, double amount, int borderType) {
    const Arguments arguments("sharpen");
    const Input input = arguments.image("src", src);
    arguments.checkFactor("amount", amount);
    run(arguments, Filter2D(Filter2D::Kernel::sharpening(amount), input.type()), {input}, dst,
        borderType);
}

void grayFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel, int method,
                  int order, int borderType) {
    const Arguments arguments("grayFilter2D");
    const Input input = arguments.image("src", src);
    const Mat_<double> weights = arguments.kernel("kernel", kernel);
    const GrayWeights gray = GrayWeights::of(arguments, method, order);
    const Filter2D filter({weights, arguments.anchor({-1, -1}, weights.size())},
                          arguments.outputDepth(ddepth, input),
                          input.channels() > 1 ? std::optional(gray) : std::nullopt);
    run(arguments, filter, {input}, dst, borderType);
}

}  // namespace cv::oclfilters
