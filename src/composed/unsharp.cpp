// The unsharp mask, which is a formula.

#include "composed/recent_plans.hpp"
#include "filters/gaussian/gaussian.hpp"
#include "graph/formulas.hpp"
#include "ocl/image.hpp"
#include "opencv2/oclfilters/linear.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// The last step of the unsharp mask for 64F, which pipelines do not take. The sources are the
/// image and its blur.
class AddDetail final : public Neighbourhood {
public:
    AddDetail(double amount, double threshold, int type)
        : amount_(amount), threshold_(threshold), type_(type) {}

    [[nodiscard]] int outputType() const override { return type_; }
    [[nodiscard]] Size reach() const override { return {}; }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        const Mat image = sources[0].pixels(target.area() - sources[0].origin);
        const Mat blurred = sources[1].pixels(target.area() - sources[1].origin);
        Mat output = target.pixels;
        for (int y = 0; y < output.rows; ++y) {
            const auto* row = image.ptr<double>(y);
            std::transform(row, row + image.cols * image.channels(), blurred.ptr<double>(y),
                           output.ptr<double>(y), [&](double x, double blur) {
                               return std::abs(x - blur) < threshold_ ? x
                                                                      : x + amount_ * (x - blur);
                           });
        }
    }

    void compute(const Sources<device::Image>& /*sources*/,
                 const Target<device::Image>& /*target*/) const override {
        device::checkNative(type_);
    }

private:
    double amount_;
    double threshold_;
    int type_;
};

}  // namespace

void unsharpMask(InputArray src, OutputArray dst, double sigma, double amount, double threshold,
                 int borderType) {
    const Arguments arguments("unsharpMask");
    const Input input = arguments.image("src", src);
    checkUnsharp(arguments, sigma, amount, threshold);
    if (input.depth() == CV_64F) {
        Sequence passes;
        const int blurred = passes.add(makeGaussian({sigma, sigma}, CV_64F, input.type()), {0});
        passes.add(std::make_shared<AddDetail>(amount, threshold, input.type()), {0, blurred});
        run(arguments, passes, {input}, dst, borderType);
        return;
    }
    const bool hasThreshold = threshold > 0;
    const auto plan =
        recentPlan({"unsharpMask",
                    {input.type()},
                    input.depth(),
                    {sigma, hasThreshold ? 1.0 : 0.0},
                    backendFor(dst)},
                   [&](const Expr& gain, const Expr& least) {
                       return withDetailAdded(Expr::input(), sigma, gain, hasThreshold ? least : 0);
                   });
    run(arguments, plan->sequence({input.size()}, {amount, threshold}), {input}, dst, borderType);
}

}  // namespace cv::oclfilters
