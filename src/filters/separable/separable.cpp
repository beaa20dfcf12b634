#include "filters/separable/separable.hpp"

#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

Separable::Kernel Separable::Kernel::centred(std::vector<double> x, std::vector<double> y) {
    Kernel kernel{std::move(x), std::move(y), {}};
    kernel.anchor = Point(kernel.size().width / 2, kernel.size().height / 2);
    return kernel;
}

void sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                 InputArray kernelY, Point anchor, double delta, int borderType) {
    const Arguments arguments("sepFilter2D");
    const Input input = arguments.image("src", src);
    Separable::Kernel kernel{arguments.line("kernelX", kernelX),
                             arguments.line("kernelY", kernelY),
                             {},
                             arguments.delta(delta)};
    kernel.anchor = arguments.anchor(anchor, kernel.size());
    const int type = CV_MAKETYPE(arguments.outputDepth(ddepth, input), input.channels());
    run(arguments, Separable(std::move(kernel), type), {input}, dst, borderType);
}

}  // namespace cv::oclfilters
