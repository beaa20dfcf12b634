#include "filters/derivative/derivative.hpp"

#include <opencv2/imgproc.hpp>

#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

constexpr int MAX_SIDE = 31;

void checkSide(const Arguments& arguments, int ksize) {
    if (ksize < 1 || ksize > MAX_SIDE || ksize % 2 == 0) {
        arguments.refuse(format("ksize is %d; use an odd number from 1 to %d", ksize, MAX_SIDE));
    }
}

void checkScale(const Arguments& arguments, double scale, double largestWeight) {
    if (!std::isfinite(static_cast<float>(scale * largestWeight))) {
        arguments.refuse(
            format("scale is %g; use one that keeps the weights finite as floats", scale));
    }
}

void differentiate(const char* function, InputArray src, OutputArray dst, int ddepth, int dx,
                   int dy, int ksize, double scale, double delta, int borderType) {
    const Arguments arguments(function);
    const Input input = arguments.image("src", src);
    Separable::Kernel kernel = derivativeKernel(arguments, dx, dy, ksize, scale);
    kernel.delta = arguments.delta(delta);
    const int type = CV_MAKETYPE(arguments.outputDepth(ddepth, input), input.channels());
    if (isFasterDense(kernel)) {
        run(arguments, Filter2D(dense(kernel), type), {input}, dst, borderType);
    } else {
        run(arguments, Separable(std::move(kernel), type), {input}, dst, borderType);
    }
}

}  // namespace

Separable::Kernel derivativeKernel(const Arguments& arguments, int dx, int dy, int ksize,
                                   double scale) {
    if (ksize == FILTER_SCHARR && !((dx == 1 && dy == 0) || (dx == 0 && dy == 1))) {
        arguments.refuse(format("dx and dy are %d and %d; use 1 and 0, or 0 and 1", dx, dy));
    }
    if (ksize != FILTER_SCHARR) {
        checkSide(arguments, ksize);
    }
    const int highest = std::max(ksize - 1, 2);
    if (std::min(dx, dy) < 0 || std::max(dx, dy) > highest || std::max(dx, dy) == 0) {
        arguments.refuse(
            format("dx and dy are %d and %d; with ksize %d use 0 to %d, and not both 0", dx, dy,
                   ksize, highest));
    }
    Mat_<double> x;
    Mat_<double> y;
    getDerivKernels(x, y, dx, dy, ksize, false, CV_64F);
    checkScale(arguments, scale, norm(x, NORM_INF) * norm(y, NORM_INF));
    x *= scale;
    return Separable::Kernel::centred({x.begin(), x.end()}, {y.begin(), y.end()});
}

Filter2D::Kernel laplacianKernel(const Arguments& arguments, int ksize, double scale) {
    checkSide(arguments, ksize);
    Filter2D::Kernel kernel{Mat_<double>(Matx33d(0, 1, 0, 1, -4, 1, 0, 1, 0)), {1, 1}};
    if (ksize > 1) {
        kernel = dense(derivativeKernel(arguments, 2, 0, ksize));
        kernel.weights += Mat(kernel.weights.t());
    }
    checkScale(arguments, scale, norm(kernel.weights, NORM_INF));
    kernel.weights *= scale;
    return kernel;
}

bool isFasterDense(const Separable::Kernel& kernel) {
    return std::max(kernel.x.size(), kernel.y.size()) <= 3;
}

Filter2D::Kernel dense(const Separable::Kernel& kernel) {
    Mat_<double> weights(kernel.size());
    for (int y = 0; y < weights.rows; ++y) {
        for (int x = 0; x < weights.cols; ++x) {
            weights(y, x) = kernel.y[y] * kernel.x[x];
        }
    }
    return {weights, kernel.anchor, kernel.delta};
}

void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize, double scale,
           double delta, int borderType) {
    differentiate("Sobel", src, dst, ddepth, dx, dy, ksize, scale, delta, borderType);
}

void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy, double scale, double delta,
            int borderType) {
    differentiate("Scharr", src, dst, ddepth, dx, dy, FILTER_SCHARR, scale, delta, borderType);
}

void Laplacian(InputArray src, OutputArray dst, int ddepth, int ksize, double scale, double delta,
               int borderType) {
    const Arguments arguments("Laplacian");
    const Input input = arguments.image("src", src);
    Filter2D::Kernel kernel = laplacianKernel(arguments, ksize, scale);
    kernel.delta = arguments.delta(delta);
    const int type = CV_MAKETYPE(arguments.outputDepth(ddepth, input), input.channels());
    run(arguments, Filter2D(std::move(kernel), type), {input}, dst, borderType);
}

}  // namespace cv::oclfilters
