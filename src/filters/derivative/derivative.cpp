#include "filters/derivative/derivative.hpp"

#include <opencv2/imgproc.hpp>

#include "cpu/strips.hpp"
#include "filters/filter2d/widened.hpp"
#include "filters/separable/separable.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

constexpr int MAX_SIDE = 31;
/// Up to here, the sums of an 8-bit image are exact in floats.
constexpr int MAX_DIRECT_SIDE = 9;

/// Differences first, which are small and exact, and smoothing second. The weights of both together
/// are so large that their rounding would give a flat image a slope.
///
/// The differences run past the image's edge, so that the border applies once, as for one kernel.
class Cascade final : public Neighbourhood {
public:
    Cascade(std::unique_ptr<Operation> differences, Separable smoothing, int side)
        : differences_(std::move(differences)), smoothing_(std::move(smoothing)), side_(side) {}

    [[nodiscard]] int outputType() const override { return smoothing_.outputType(); }
    [[nodiscard]] Size reach() const override { return {side_ / 2, side_ / 2}; }

    [[nodiscard]] Leases scratch(Size target) const override {
        return Leases::of(target + smoothing_.reach(), differences_->outputType());
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        cpu::forEachTile(target, {1024, 8 * side_},
                         [&](const Target<Mat>& tile) { computeBoth(sources, tile); });
    }

    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        computeBoth(sources, target);
    }

private:
    /// Both kernels are anchored at their top left.
    template <class Image>
    void computeBoth(const Sources<Image>& sources, const Target<Image>& target) const {
        const Size size = target.area().size() + smoothing_.reach();
        const Temporary<Image> between(size, differences_->outputType());
        differences_->compute(sources, {between.image(), target.origin - Point(reach())});
        smoothing_.compute({{between.image(), {}, size, BORDER_REPLICATE}}, {target.pixels, {}});
    }

    std::unique_ptr<Operation> differences_;
    Separable smoothing_;
    int side_;
};

/// The coefficients of scale (x + constant)^power.
std::vector<double> binomial(int power, double constant, double scale = 1) {
    std::vector<double> weights{scale};
    for (int i = 0; i < power; ++i) {
        weights.push_back(0);
        for (size_t k = weights.size(); k-- > 0;) {
            weights[k] = constant * weights[k] + (k > 0 ? weights[k - 1] : 0);
        }
    }
    return weights;
}

Separable::Kernel sobelKernel(Point orders, int ksize, double scale, double delta) {
    Mat_<double> x;
    Mat_<double> y;
    getDerivKernels(x, y, orders.x, orders.y, ksize, false, CV_64F);
    x *= scale;
    auto kernel = Separable::Kernel::centred({x[0], x[0] + x.total()}, {y[0], y[0] + y.total()});
    kernel.delta = delta;
    return kernel;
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

Filter2D::Kernel laplacianKernel(int ksize, double scale, double delta) {
    if (ksize == 1) {
        return {Mat_<double>(Matx33d(0, 1, 0, 1, -4, 1, 0, 1, 0) * scale), {1, 1}, delta};
    }
    Filter2D::Kernel kernel = dense(sobelKernel({2, 0}, ksize, scale, delta));
    kernel.weights += Mat(kernel.weights.t());
    return kernel;
}

void checkSide(const Arguments& arguments, int ksize, const char* alternative) {
    if (ksize < 1 || ksize > MAX_SIDE || ksize % 2 == 0) {
        arguments.refuse(
            format("ksize is %d; use an odd number from 1 to %d%s", ksize, MAX_SIDE, alternative));
    }
}

void apply(const Arguments& arguments, const Derivative& derivative, InputArray src,
           OutputArray dst, int ddepth, int borderType) {
    const Input input = arguments.image("src", src);
    const int type = CV_MAKETYPE(arguments.outputDepth(ddepth, input), input.channels());
    run(arguments, *derivative.operation(input.depth(), type), {input}, dst, borderType);
}

}  // namespace

Derivative::Derivative(const Arguments& arguments, std::optional<Point> orders, int ksize,
                       double scale, double delta)
    : orders_(orders), ksize_(ksize), scale_(scale), delta_(arguments.delta(delta)) {
    arguments.checkFactor("scale", scale);
}

Derivative Derivative::sobel(const Arguments& arguments, int dx, int dy, int ksize, double scale,
                             double delta) {
    // As in imgproc, any size below 1 means Scharr's kernel.
    if (ksize > 0) {
        checkSide(arguments, ksize, ", or FILTER_SCHARR");
    } else if (Point(dx, dy) != Point(1, 0) && Point(dx, dy) != Point(0, 1)) {
        arguments.refuse(format("dx and dy are %d and %d; use 1 and 0, or 0 and 1", dx, dy));
    }
    const int highest = std::max(ksize - 1, 2);
    if (std::min(dx, dy) < 0 || std::max(dx, dy) > highest || std::max(dx, dy) == 0) {
        arguments.refuse(
            format("dx and dy are %d and %d; with ksize %d use 0 to %d, and not both 0", dx, dy,
                   ksize, highest));
    }
    return {arguments, Point(dx, dy), ksize, scale, delta};
}

Derivative Derivative::laplacian(const Arguments& arguments, int ksize, double scale,
                                 double delta) {
    checkSide(arguments, ksize, "");
    return {arguments, std::nullopt, ksize, scale, delta};
}

Filter2D::Kernel Derivative::wholeKernel() const {
    return orders_ ? dense(sobelKernel(*orders_, ksize_, scale_, delta_))
                   : laplacianKernel(ksize_, scale_, delta_);
}

std::optional<Filter2D::Kernel> Derivative::smallKernel() const {
    return ksize_ <= (orders_ ? 3 : Filter2D::MAX_SMALL_SIDE) ? std::optional(wholeKernel())
                                                              : std::nullopt;
}

std::shared_ptr<const Operation> Derivative::operation(int sourceDepth, int outputType) const {
    if (CV_MAT_DEPTH(outputType) == CV_64F && ksize_ <= MAX_DIRECT_SIDE) {
        // A cascade's sums can exceed the whole kernel's, in which some terms cancel. Its weights
        // add up to at most 4 times as much.
        const bool isCascade = !orders_ && !smallKernel();
        if (Widened::isExact(wholeKernel(), sourceDepth, isCascade ? 4 : 1)) {
            return std::make_shared<Widened>(
                operation(sourceDepth, CV_32FC(CV_MAT_CN(outputType))));
        }
    }
    if (auto kernel = smallKernel()) {
        return std::make_shared<Filter2D>(std::move(*kernel), outputType);
    }
    if (orders_ && ksize_ <= MAX_DIRECT_SIDE) {
        return std::make_shared<Separable>(sobelKernel(*orders_, ksize_, scale_, delta_),
                                           outputType);
    }
    const int between = CV_MAKETYPE(std::max({sourceDepth, CV_MAT_DEPTH(outputType), CV_32F}),
                                    CV_MAT_CN(outputType));
    const Point orders = orders_.value_or(Point(2, 2));
    std::unique_ptr<Operation> differences;
    if (orders_) {
        differences = std::make_unique<Separable>(
            Separable::Kernel{binomial(orders.x, -1), binomial(orders.y, -1), {}}, between);
    } else {
        differences = std::make_unique<Filter2D>(
            Filter2D::Kernel{laplacianKernel(3, 1, 0).weights, {}}, between);
    }
    const Separable::Kernel smoothing{
        binomial(ksize_ - 1 - orders.x, 1, scale_), binomial(ksize_ - 1 - orders.y, 1), {}, delta_};
    return std::make_shared<Cascade>(std::move(differences), Separable(smoothing, outputType),
                                     ksize_);
}

void Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize, double scale,
           double delta, int borderType) {
    const Arguments arguments("Sobel");
    apply(arguments, Derivative::sobel(arguments, dx, dy, ksize, scale, delta), src, dst, ddepth,
          borderType);
}

void Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy, double scale, double delta,
            int borderType) {
    const Arguments arguments("Scharr");
    apply(arguments, Derivative::sobel(arguments, dx, dy, FILTER_SCHARR, scale, delta), src, dst,
          ddepth, borderType);
}

void Laplacian(InputArray src, OutputArray dst, int ddepth, int ksize, double scale, double delta,
               int borderType) {
    const Arguments arguments("Laplacian");
    apply(arguments, Derivative::laplacian(arguments, ksize, scale, delta), src, dst, ddepth,
          borderType);
}

}  // namespace cv::oclfilters
