// Gray and the linear filters as nodes.

#include <opencv2/imgproc.hpp>

#include "filters/box/box.hpp"
#include "filters/derivative/derivative.hpp"
#include "filters/filter2d/filter2d.hpp"
#include "filters/gaussian/gaussian.hpp"
#include "filters/gray/gray.hpp"
#include "filters/separable/separable.hpp"
#include "graph/builtin.hpp"
#include "graph/formulas.hpp"

namespace cv::oclfilters {
namespace {

class GrayNode final : public Builtin {
public:
    GrayNode(int method, int order)
        : Builtin({"gray", {1.0 * method, 1.0 * order}}),
          weights_(GrayWeights::of(Arguments("gray"), method, order)) {}

    [[nodiscard]] Output output(int /*sourceDepth*/) const override {
        return Output::OWN_DEPTH_OR_FLOAT;
    }
    [[nodiscard]] int channels(int /*argumentChannels*/) const override { return 1; }

    [[nodiscard]] Sequence passes(const Use& use) const override {
        return Sequence::of(std::make_shared<Gray>(weights_, use.outputType));
    }

    [[nodiscard]] std::optional<Size> inlineReach(int outputDepth) const override {
        return Gray(weights_, outputDepth).usesFixedPoint() ? std::nullopt : std::optional(Size());
    }

    Channels expand(Expansion& formula, const Channels& argument) const override {
        if (argument.size() < 3) {
            return {argument[0]};
        }
        // Adding -0 changes nothing, not even a zero's sign.
        return {formula.sum({argument.begin(), argument.begin() + 3},
                            {weights_.exact.begin(), weights_.exact.end()}, -0.0F)};
    }

private:
    GrayWeights weights_;
};

class KernelNode final : public Builtin {
public:
    KernelNode(Call call, Filter2D::Kernel kernel)
        : Builtin(std::move(call)), kernel_(std::move(kernel)) {}

    [[nodiscard]] Sequence passes(const Use& use) const override {
        return Sequence::of(makeFilter2D(kernel_, CV_32F, use.outputType));
    }

    [[nodiscard]] std::optional<Size> inlineReach(int outputDepth) const override {
        const Filter2D filter(kernel_, outputDepth);
        return filter.isSmall() ? std::optional(filter.reach()) : std::nullopt;
    }

    [[nodiscard]] bool expandsToItsWeights() const override { return true; }

    Channels expand(Expansion& formula, const Channels& argument) const override {
        const Mat_<double>& weights = kernel_.weights;
        Channels sums;
        for (const int channel : argument) {
            std::vector<int> taps;
            for (int y = 0; y < weights.rows; ++y) {
                for (int x = 0; x < weights.cols; ++x) {
                    taps.push_back(formula.at(channel, Point(x, y) - kernel_.anchor));
                }
            }
            sums.push_back(formula.sum(taps, {weights.begin(), weights.end()}, 0));
        }
        return sums;
    }

private:
    Filter2D::Kernel kernel_;
};

Expr boxOf(const char* name, const Expr& x, Size size, bool normalizes) {
    const Arguments arguments(name);
    arguments.checkWindow("the window", size);
    const BoxWindow window{size, arguments.anchor({-1, -1}, size), normalizes};
    return filtered(
        x, {name, {1.0 * size.width, 1.0 * size.height}}, Builtin::Output::ANY_DEPTH,
        [=](int depth, int type) { return Sequence::of(makeBox(window, depth, type)); });
}

Expr derivativeOf(const Expr& x, Builtin::Call call, const Derivative& derivative) {
    if (const auto kernel = derivative.smallKernel()) {
        return filtered({x}, std::make_shared<KernelNode>(std::move(call), *kernel));
    }
    return filtered(x, std::move(call), Builtin::Output::ROUNDED_FLOATS, [=](int depth, int type) {
        return Sequence::of(derivative.operation(depth, type));
    });
}

}  // namespace

Expr gray(const Expr& x, int method, int order) {
    return filtered({x}, std::make_shared<GrayNode>(method, order));
}

Expr gaussian(const Expr& x, double sigmaX, double sigmaY) {
    // The product is a float, as the blur is for any other sigma. So changing a parameter does not
    // change a result's type.
    if (sigmaX == 0 && sigmaY <= 0) {
        return x * 1;
    }
    const Size2d sigma = gaussianSigma(Arguments("gaussian"), sigmaX, sigmaY);
    return filtered(
        x, {"gaussian", {sigma.width, sigma.height}}, Builtin::Output::ROUNDED_FLOATS,
        [=](int depth, int type) { return Sequence::of(makeGaussian(sigma, depth, type)); });
}

void checkUnsharp(const Arguments& arguments, double sigma, double amount, double threshold) {
    if (!(sigma > 0 && sigma <= MAX_GAUSSIAN_SIGMA)) {
        arguments.refuse(
            format("sigma is %g; use a value above 0 and up to %g", sigma, MAX_GAUSSIAN_SIGMA));
    }
    arguments.checkFactor("amount", amount);
    arguments.checkFinite("threshold", threshold);
}

Expr withDetailAdded(const Expr& x, double sigma, const Expr& amount, const Expr& threshold) {
    if (sigma == 0) {
        return gaussian(x, 0);
    }
    const double least = ExprNode::of(threshold).constant.value_or(1);
    checkUnsharp(Arguments("unsharp"), sigma, ExprNode::of(amount).constant.value_or(1), least);
    const Expr detail = x - gaussian(x, sigma);
    const Expr sharpened = x + amount * detail;
    return least > 0 ? select(abs(detail) < threshold, x, sharpened) : sharpened;
}

Expr unsharp(const Expr& x, double sigma, double amount, double threshold) {
    return withDetailAdded(x, sigma, amount, threshold);
}

Expr blur(const Expr& x, int width, int height) {
    return boxOf("blur", x, {width, height == 0 ? width : height}, true);
}

Expr boxSum(const Expr& x, int width, int height) {
    return boxOf("boxSum", x, {width, height == 0 ? width : height}, false);
}

Expr sobel(const Expr& x, int dx, int dy, int ksize) {
    return derivativeOf(x, {"sobel", {1.0 * dx, 1.0 * dy, 1.0 * ksize}},
                        Derivative::sobel(Arguments("sobel"), dx, dy, ksize));
}

Expr scharr(const Expr& x, int dx, int dy) {
    return derivativeOf(x, {"scharr", {1.0 * dx, 1.0 * dy}},
                        Derivative::sobel(Arguments("scharr"), dx, dy, FILTER_SCHARR));
}

Expr laplacian(const Expr& x, int ksize) {
    return derivativeOf(x, {"laplacian", {1.0 * ksize}},
                        Derivative::laplacian(Arguments("laplacian"), ksize));
}

Expr sharpen(const Expr& x, double amount) {
    Arguments("sharpen").checkFactor("amount", amount);
    return filtered({x}, std::make_shared<KernelNode>(Builtin::Call{"sharpen", {amount}},
                                                      Filter2D::Kernel::sharpening(amount)));
}

Expr sepConvolve(const Expr& x, InputArray kernelX, InputArray kernelY) {
    const Arguments arguments("sepConvolve");
    const auto kernel = Separable::Kernel::centred(arguments.line("kernelX", kernelX),
                                                   arguments.line("kernelY", kernelY));
    std::vector<double> both = kernel.x;
    both.insert(both.end(), kernel.y.begin(), kernel.y.end());
    // OpenCV 5 gives a vector only one axis.
    const Mat column = Mat(both, true).reshape(1, static_cast<int>(both.size()));
    return filtered(x, {"sepConvolve", {1.0 * kernel.size().width}, column},
                    Builtin::Output::ROUNDED_FLOATS, [=](int /*depth*/, int type) {
                        return Sequence::of(std::make_shared<Separable>(kernel, type));
                    });
}

Expr convolve(const Expr& x, InputArray kernel) {
    const Arguments arguments("convolve");
    const Mat_<double> weights = arguments.kernel("kernel", kernel);
    const Filter2D::Kernel centred{weights, arguments.anchor({-1, -1}, weights.size())};
    return filtered({x},
                    std::make_shared<KernelNode>(Builtin::Call{"convolve", {}, weights}, centred));
}

Expr convolve(const Expr& x, std::initializer_list<std::initializer_list<double>> kernelRows) {
    return convolve(x, matrixOfRows("convolve", {kernelRows.begin(), kernelRows.end()}));
}

}  // namespace cv::oclfilters
