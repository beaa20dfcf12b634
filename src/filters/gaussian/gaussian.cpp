#include "filters/gaussian/gaussian.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "core/portable_math.hpp"
#include "filters/gaussian/multirate.hpp"
#include "filters/separable/thin.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// What one axis may give up for speed. docs/gaussian.md works out the errors.
struct Accuracy {
    /// The weight that truncation may drop from a kernel that is applied to pixels.
    double directTail;
    double cellTail;      ///< The weight that it may drop from a kernel that is applied to cells.
    double sigmaPerCell;  ///< Sigma is at least this many cells wide.
};

constexpr Accuracy FOR_8_BITS{8e-4, 3e-4, 1.56};
constexpr Accuracy FOR_OTHER_DEPTHS{3.5e-5, 1.5e-5, 3.3};

/// Past 24 the cells cost next to nothing, and a GPU runs out of parallel work. All factors
/// divide 48, which bounds the alignment of any chain of blurs.
constexpr std::array FACTORS{Spline::MAX_FACTOR, 16, 12, 8, 6, 4, 3, 2};

std::vector<double> normalised(std::vector<double> weights) {
    const double scale = 1 / std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
        weight *= scale;
    }
    return weights;
}

/// The sampled Gaussian, normalised. cv::getGaussianKernel computes the same in software floats,
/// which takes longer than enqueueing the blur.
std::vector<double> sampledGaussian(int radius, double sigma) {
    std::vector<double> weights(2 * radius + 1, 1.0);
    for (int x = 1; x <= radius; ++x) {
        weights[radius - x] = weights[radius + x] = portable::exp(-0.5 * (x / sigma) * (x / sigma));
    }
    return normalised(std::move(weights));
}

/// The shortest sampled Gaussian that drops at most `tail` of the weight.
std::vector<double> truncatedGaussian(double sigma, double tail) {
    // Start from a radius whose own tail, under 1e-6, is negligible.
    const std::vector<double> weights = sampledGaussian(cvCeil(5 * sigma), sigma);
    int cut = 0;
    for (double dropped = 2 * weights[0]; dropped <= tail; dropped += 2 * weights[cut]) {
        ++cut;
    }
    return normalised({weights.begin() + cut, weights.end() - cut});
}

struct AxisPlan {
    Spline spline;
    std::vector<double> weights;
};

AxisPlan planAxis(double sigma, const Accuracy& accuracy) {
    for (const int factor : FACTORS) {
        if (sigma >= accuracy.sigmaPerCell * factor) {
            const Spline spline(factor);
            const double remaining = std::sqrt(sigma * sigma - 2 * spline.variance());
            return {spline, truncatedGaussian(remaining / factor, accuracy.cellTail)};
        }
    }
    return {Spline(1), truncatedGaussian(sigma, accuracy.directTail)};
}

std::unique_ptr<Neighbourhood> blurOf(AxisPlan x, AxisPlan y, int outputType) {
    auto kernel = Separable::Kernel::centred(std::move(x.weights), std::move(y.weights));
    if (x.spline.factor() == 1 && y.spline.factor() == 1) {
        return std::make_unique<Separable>(std::move(kernel), outputType);
    }
    return std::make_unique<Multirate>(Grid{std::move(x.spline), std::move(y.spline)},
                                       std::move(kernel), outputType);
}

/// One axis of a Gaussian with a given size, by imgproc's rules.
std::vector<double> sizedGaussian(const Arguments& arguments, const char* name, int side,
                                  double sigma, int depth) {
    if (side <= 0) {
        side = cvRound(sigma * (depth == CV_8U ? 6 : 8) + 1) | 1;
    }
    if (side % 2 == 0 || side > Arguments::MAX_KERNEL_SIDE) {
        arguments.refuse(format("%s is %d; use an odd number up to %d, or 0 to take it from sigma",
                                name, side, Arguments::MAX_KERNEL_SIDE));
    }
    return sigma > 0 ? sampledGaussian(side / 2, sigma) : gaussianOfSide(side);
}

/// A video loop asks for the same blur over and over, and planning it takes a tenth of the call.
std::shared_ptr<const Operation> recentGaussian(Size2d sigma, int type) {
    thread_local Size2d recentSigma;
    thread_local std::shared_ptr<const Operation> recent;
    if (!recent || recent->outputType() != type || recentSigma != sigma) {
        recent = makeGaussian(sigma, CV_MAT_DEPTH(type), type);
        recentSigma = sigma;
    }
    return recent;
}

void checkSigma(const Arguments& arguments, const char* name, double sigma, int side) {
    arguments.checkFinite(name, sigma);
    if (side <= 0 && (sigma <= 0 || sigma > MAX_GAUSSIAN_SIGMA)) {
        arguments.refuse(
            format("%s is %g; unless a size is given, use a value above 0 and up to %g", name,
                   sigma, MAX_GAUSSIAN_SIGMA));
    }
}

}  // namespace

std::vector<double> gaussianOfSide(int side) {
    constexpr int MAX_TABULATED_SIDE = 9;
    if (side <= MAX_TABULATED_SIDE) {
        return getGaussianKernel(side, 0, CV_64F);
    }
    return sampledGaussian(side / 2, 0.15 * side + 0.35);
}

Size2d gaussianSigma(const Arguments& arguments, double sigmaX, double sigmaY, Size ksize) {
    const Size2d sigma(sigmaX, sigmaY <= 0 ? sigmaX : sigmaY);
    checkSigma(arguments, "sigmaX", sigma.width, ksize.width);
    checkSigma(arguments, "sigmaY", sigma.height, ksize.height);
    return sigma;
}

std::unique_ptr<Operation> makeGaussian(Size2d sigma, int accuracyDepth, int outputType) {
    const Accuracy& accuracy = accuracyDepth == CV_8U ? FOR_8_BITS : FOR_OTHER_DEPTHS;
    AxisPlan x = planAxis(sigma.width, accuracy);
    AxisPlan y = sigma.height == sigma.width ? x : planAxis(sigma.height, accuracy);
    if (x.spline.factor() == 1 && y.spline.factor() == 1) {
        return blurOf(std::move(x), std::move(y), outputType);
    }
    const auto along = [=](int axis, int type) {
        const AxisPlan none{Spline(1), {1}};
        return axis == 0 ? blurOf(x, none, type) : blurOf(none, y, type);
    };
    const auto weights = [=](int axis) {
        const std::vector<double> all =
            truncatedGaussian(axis == 0 ? sigma.width : sigma.height, accuracy.directTail);
        return std::pair(all, static_cast<int>(all.size() / 2));
    };
    return std::make_unique<FoldedOnStrips>(blurOf(x, y, outputType),
                                            FoldedOnStrips::Parts{along, weights});
}

void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX, double sigmaY,
                  int borderType) {
    const Arguments arguments("GaussianBlur");
    const Input input = arguments.image("src", src);
    const Size2d sigma = gaussianSigma(arguments, sigmaX, sigmaY, ksize);

    if (ksize.width <= 0 && ksize.height <= 0) {
        run(arguments, *recentGaussian(sigma, input.type()), {input}, dst, borderType);
        return;
    }
    auto x = sizedGaussian(arguments, "ksize.width", ksize.width, sigma.width, input.depth());
    auto y = sizedGaussian(arguments, "ksize.height", ksize.height, sigma.height, input.depth());
    run(arguments, Separable(Separable::Kernel::centred(std::move(x), std::move(y)), input.type()),
        {input}, dst, borderType);
}

}  // namespace cv::oclfilters
