#include "filters/gray/gray.hpp"

#include "opencv2/oclfilters/gray.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

GrayWeights GrayWeights::of(const Arguments& arguments, int method, int order) {
    // Blue, green and red, by GrayMethod. BT.601's integers are cvtColor's.
    static constexpr std::array<GrayWeights, 3> METHODS{{
        {{0.114, 0.587, 0.299}, {3735, 19235, 9798}, true},
        {{0.0722, 0.7152, 0.2126}, {2366, 23436, 6966}, false},
        {{1.0 / 3, 1.0 / 3, 1.0 / 3}, {10923, 10922, 10923}, false},
    }};
    if (method < GRAY_BT601 || method > GRAY_AVERAGE) {
        arguments.refuse(
            format("method is %d; use GRAY_BT601, GRAY_BT709 or GRAY_AVERAGE", method));
    }
    if (order != ORDER_BGR && order != ORDER_RGB) {
        arguments.refuse(format("order is %d; use ORDER_BGR or ORDER_RGB", order));
    }
    GrayWeights weights = METHODS[method];
    if (order == ORDER_RGB) {
        std::swap(weights.exact[0], weights.exact[2]);
        std::swap(weights.fixedPoint[0], weights.fixedPoint[2]);
    }
    return weights;
}

void toGray(InputArray src, OutputArray dst, int method, int order) {
    const Arguments arguments("toGray");
    const Input input = arguments.image("src", src);
    run(arguments, Gray(GrayWeights::of(arguments, method, order), input.depth()), {input}, dst,
        WHOLE_IMAGES);
}

void toGrayPlanar(InputArrayOfArrays planes, OutputArray dst, int method, int order) {
    const Arguments arguments("toGrayPlanar");
    std::vector<Input> inputs = arguments.images("planes", planes);
    const Input first = inputs.front();
    arguments.checkDepth("planes[0]", first);
    for (size_t i = 0; i < inputs.size(); ++i) {
        arguments.checkSameSize(format("planes[%zu]", i).c_str(), inputs[i].size(), "the first",
                                first.size());
        if (inputs[i].type() != first.depth()) {
            arguments.refuse(format("planes[%zu] is %s; each plane must be %s", i,
                                    typeToString(inputs[i].type()).c_str(),
                                    typeToString(first.depth()).c_str()));
        }
    }
    inputs.resize(inputs.size() < 3 ? 1 : 3, first);
    run(arguments, Gray(GrayWeights::of(arguments, method, order), first.depth()), inputs, dst,
        WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
