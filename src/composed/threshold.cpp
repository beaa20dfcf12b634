#include "composed/recent_plans.hpp"
#include "cpu/compare.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "filters/box/box.hpp"
#include "filters/gaussian/gaussian.hpp"
#include "filters/separable/separable.hpp"
#include "filters/statistics/summary.hpp"
#include "filters/statistics/tallies.hpp"
#include "graph/formulas.hpp"
#include "opencv2/oclfilters/tone.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

class Threshold final : public Pointwise {
public:
    Threshold(double level, double maxval, int type, int imageType)
        : level_(level),
          maxval_(cpu::asStored(maxval, CV_MAT_DEPTH(imageType))),
          type_(type),
          imageType_(imageType) {}

    [[nodiscard]] int outputType() const override { return imageType_; }

    using Pointwise::compute;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::threshold(sources[0].part(strip.area()), level_, maxval_, type_, strip.pixels);
        });
    }

private:
    [[nodiscard]] const char* name() const override { return "threshold"; }
    [[nodiscard]] std::vector<double> constants() const override { return {1.0 * type_}; }
    [[nodiscard]] Vec2d parameters() const override { return {level_, maxval_}; }
    [[nodiscard]] Expr formula(const Expr& level, const Expr& maxval) const override {
        return thresholded(Expr::input(), level, maxval, type_);
    }

    double level_;
    double maxval_;
    int type_;
    int imageType_;
};

/// The second source is the mean.
class AdaptiveThreshold final : public Pointwise {
public:
    AdaptiveThreshold(double level, double maxValue, int type, int imageType)
        : level_(level),
          maxValue_(cpu::asStored(maxValue, CV_MAT_DEPTH(imageType))),
          type_(type),
          imageType_(imageType) {}

    [[nodiscard]] int outputType() const override { return imageType_; }

    using Pointwise::compute;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            cpu::thresholdDifference(sources[0].part(strip.area()), sources[1].part(strip.area()),
                                     level_, maxValue_, type_, strip.pixels);
        });
    }

private:
    [[nodiscard]] const char* name() const override { return "adaptiveThreshold"; }
    [[nodiscard]] std::vector<double> constants() const override { return {1.0 * type_}; }
    [[nodiscard]] Vec2d parameters() const override { return {level_, maxValue_}; }
    [[nodiscard]] Expr formula(const Expr& level, const Expr& maxValue) const override {
        return thresholded(Expr::input() - Expr::input(1), level, maxValue, type_);
    }

    double level_;
    double maxValue_;
    int type_;
    int imageType_;
};

float levelBy(const Arguments& arguments, int method, const Input& input, OutputArray dst) {
    const bool isOtsu = method == THRESH_OTSU;
    arguments.checkType(
        "src", input.type(), input.type() == CV_8UC1 || (isOtsu && input.type() == CV_16UC1),
        isOtsu ? "CV_8UC1 or CV_16UC1 with THRESH_OTSU" : "CV_8UC1 with THRESH_TRIANGLE");
    Sequence passes = Sequence::of(std::make_shared<Counts>(input.type(), Counts::Options()));
    passes.chain(std::make_shared<Summary>(isOtsu ? Summary::Kind::OTSU : Summary::Kind::TRIANGLE,
                                           input.type()));
    return measure(arguments, std::move(passes), {input}, dst);
}

}  // namespace

double detail::threshold(InputArray src, OutputArray dst, double thresh, double maxval, int type) {
    // OpenCV 4.12 calls this THRESH_DRYRUN.
    constexpr int ONLY_CHOOSES = 128;
    const Arguments arguments("threshold");
    if (src.dims() > 2) {
        runOnHost(arguments, "more than 2 dimensions are left to imgproc", Input(src), dst,
                  [&](const Mat& from, Mat& to) {
                      thresh = cv::threshold(from, to, thresh, maxval, type);
                  });
        return thresh;
    }
    const Input input = arguments.image("src", src);
    const int rule = type & THRESH_MASK;
    const int method = type & ~THRESH_MASK & ~ONLY_CHOOSES;
    if (rule > THRESH_TOZERO_INV ||
        (method != 0 && method != THRESH_OTSU && method != THRESH_TRIANGLE)) {
        arguments.refuse(format(
            "type is %d; use THRESH_BINARY, THRESH_BINARY_INV, THRESH_TRUNC, THRESH_TOZERO or "
            "THRESH_TOZERO_INV, alone or with one of THRESH_OTSU and THRESH_TRIANGLE",
            type));
    }
    const double chosen = method == 0 ? thresh : levelBy(arguments, method, input, dst);
    if (input.depth() < CV_32F) {
        arguments.checkNotNan("thresh", chosen);
    }
    const double level = input.depth() < CV_32F ? std::floor(chosen) : chosen;
    if ((type & ONLY_CHOOSES) == 0) {
        run(arguments, Threshold(level, maxval, rule, input.type()), {input}, dst, WHOLE_IMAGES);
    }
    return level;
}

void detail::adaptiveThreshold(InputArray src, OutputArray dst, double maxValue, int adaptiveMethod,
                               int thresholdType, int blockSize, double C) {
    const Arguments arguments("adaptiveThreshold");
    const Input input = arguments.image("src", src);
    checkAdaptive(arguments, maxValue, adaptiveMethod, thresholdType, blockSize);
    arguments.checkNotNan("C", C);

    Sequence passes;
    if (adaptiveMethod == ADAPTIVE_THRESH_MEAN_C) {
        passes.chain(makeBox({{blockSize, blockSize}, {blockSize / 2, blockSize / 2}},
                             input.depth(), input.type()));
    } else {
        const std::vector<double> weights = gaussianOfSide(blockSize);
        passes.chain(std::make_shared<Separable>(Separable::Kernel::centred(weights, weights),
                                                 input.type()));
    }
    passes.add(
        std::make_shared<AdaptiveThreshold>(adaptiveLevel(C, thresholdType, input.depth()),
                                            std::max(maxValue, 0.0), thresholdType, input.type()),
        {0, 1});
    run(arguments, std::move(passes), {input}, dst, BORDER_REPLICATE | BORDER_ISOLATED);
}

}  // namespace cv::oclfilters
