// Gray and the linear filters as nodes.

#include <opencv2/imgproc.hpp>

#include "filters/box/box.hpp"
#include "filters/derivative/derivative.hpp"
#include "filters/filter2d/filter2d.hpp"
#include "filters/gaussian/gaussian.hpp"
#include "filters/gray/gray.hpp"
#include "graph/builtin.hpp"
#include "pipeline/plan/formula_builder.hpp"

namespace cv::oclfilters {
namespace {

class GrayNode final : public Builtin {
public:
    explicit GrayNode(const GrayWeights& weights)
        : Builtin("gray", {weights.exact.begin(), weights.exact.end()}), weights_(weights) {}

    [[nodiscard]] Output output() const override { return Output::OWN_DEPTH_OR_FLOAT; }
    [[nodiscard]] int channels(int /*argumentChannels*/) const override { return 1; }

    [[nodiscard]] std::shared_ptr<const Operation> operation(int /*argumentDepth*/,
                                                             int outputType) const override {
        return std::make_shared<Gray>(weights_, outputType);
    }

    [[nodiscard]] std::optional<Size> inlineReach(int outputDepth) const override {
        return Gray(weights_, outputDepth).usesFixedPoint() ? std::nullopt : std::optional(Size());
    }

    Channels expand(FormulaBuilder& formula, const Channels& argument) const override {
        if (argument.size() < 3) {
            return {argument[0]};
        }
        // Adding -0 changes nothing, not even a zero's sign.
        return {formula.sum({argument.begin(), argument.begin() + 3}, arguments(), -0.0F)};
    }

private:
    GrayWeights weights_;
};

class KernelNode final : public Builtin {
public:
    KernelNode(const char* name, Filter2D::Kernel kernel)
        : Builtin(name, listed(kernel.weights)), kernel_(std::move(kernel)) {}

    [[nodiscard]] std::shared_ptr<const Operation> operation(int /*argumentDepth*/,
                                                             int outputType) const override {
        return std::make_shared<Filter2D>(kernel_, outputType);
    }

    [[nodiscard]] std::optional<Size> inlineReach(int outputDepth) const override {
        const Filter2D filter(kernel_, outputDepth);
        return filter.isSmall() ? std::optional(filter.reach()) : std::nullopt;
    }

    Channels expand(FormulaBuilder& formula, const Channels& argument) const override {
        const Mat_<double>& weights = kernel_.weights;
        Channels sums;
        for (const int channel : argument) {
            std::vector<int> taps;
            for (int y = 0; y < weights.rows; ++y) {
                for (int x = 0; x < weights.cols; ++x) {
                    taps.push_back(formula.at(channel, Point(x, y) - kernel_.anchor));
                }
            }
            sums.push_back(formula.sum(taps, {weights.begin(), weights.end()}));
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
    return filtered(x, name, {1.0 * size.width, 1.0 * size.height}, Builtin::Output::ANY_DEPTH,
                    [=](int depth, int type) { return makeBox(window, depth, type); });
}

Expr derivativeOf(const char* name, const Expr& x, const Derivative& derivative,
                  std::vector<double> arguments) {
    if (const auto kernel = derivative.smallKernel()) {
        return filtered(x, std::make_shared<KernelNode>(name, *kernel));
    }
    return filtered(x, name, std::move(arguments), Builtin::Output::ANY_DEPTH,
                    [=](int depth, int type) { return derivative.operation(depth, type); });
}

}  // namespace

Expr gray(const Expr& x, int method, int order) {
    return filtered(x,
                    std::make_shared<GrayNode>(GrayWeights::of(Arguments("gray"), method, order)));
}

Expr gaussian(const Expr& x, double sigmaX, double sigmaY) {
    const Size2d sigma = gaussianSigma(Arguments("gaussian"), sigmaX, sigmaY);
    return filtered(x, "gaussian", {sigma.width, sigma.height}, Builtin::Output::ANY_DEPTH,
                    [=](int depth, int type) { return makeGaussian(sigma, depth, type); });
}

Expr blur(const Expr& x, int width, int height) {
    return boxOf("blur", x, {width, height == 0 ? width : height}, true);
}

Expr boxSum(const Expr& x, int width, int height) {
    return boxOf("boxSum", x, {width, height == 0 ? width : height}, false);
}

Expr sobel(const Expr& x, int dx, int dy, int ksize) {
    return derivativeOf("sobel", x, Derivative::sobel(Arguments("sobel"), dx, dy, ksize),
                        {1.0 * dx, 1.0 * dy, 1.0 * ksize});
}

Expr scharr(const Expr& x, int dx, int dy) {
    return derivativeOf("scharr", x, Derivative::sobel(Arguments("scharr"), dx, dy, FILTER_SCHARR),
                        {1.0 * dx, 1.0 * dy});
}

Expr laplacian(const Expr& x, int ksize) {
    return derivativeOf("laplacian", x, Derivative::laplacian(Arguments("laplacian"), ksize),
                        {1.0 * ksize});
}

Expr sharpen(const Expr& x, double amount) {
    Arguments("sharpen").checkFactor("amount", amount);
    return filtered(x,
                    std::make_shared<KernelNode>("sharpen", Filter2D::Kernel::sharpening(amount)));
}

Expr convolve(const Expr& x, InputArray kernel) {
    const Arguments arguments("convolve");
    const Mat_<double> weights = arguments.kernel("kernel", kernel);
    const Filter2D::Kernel centred{weights, arguments.anchor({-1, -1}, weights.size())};
    return filtered(x, std::make_shared<KernelNode>("convolve", centred));
}

Expr convolve(const Expr& x, std::initializer_list<std::initializer_list<double>> kernelRows) {
    return convolve(x, matrixOfRows("convolve", {kernelRows.begin(), kernelRows.end()}));
}

}  // namespace cv::oclfilters
