#include "filters/filter2d/filter2d.hpp"

#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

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
    run(arguments,
        Filter2D({weights, arguments.anchor(anchor, weights.size()), arguments.delta(delta)}, type),
        {input}, dst, borderType);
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
