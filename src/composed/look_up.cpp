// This file has LUT, and also equalizeHist, whose last pass is a look-up.

#include "cpu/look_up.hpp"

#include "composed/recent_plans.hpp"
#include "filters/statistics/summary.hpp"
#include "filters/statistics/tallies.hpp"
#include "opencv2/oclfilters/colour.hpp"
#include "opencv2/oclfilters/tone.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

/// The second source is the table, in one row.
class LookUp final : public Pointwise {
public:
    LookUp(int sourceDepth, int outputType) : sourceDepth_(sourceDepth), outputType_(outputType) {}

    [[nodiscard]] int outputType() const override { return outputType_; }
    [[nodiscard]] Access access(int source) const override {
        return source == 0 ? Access::ALONG_AXES : Access::TABLE;
    }

    using Pointwise::compute;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        cpu::lookUp(sources[0].part(target.area()), sources[1].pixels, target.pixels);
    }

private:
    [[nodiscard]] const char* name() const override { return "LUT"; }
    [[nodiscard]] std::vector<double> constants() const override { return {}; }
    [[nodiscard]] Expr formula(const Expr& /*first*/, const Expr& /*second*/) const override {
        device::checkNativeDepth(sourceDepth_);
        device::checkNativeDepth(CV_MAT_DEPTH(outputType_));
        // As in imgproc, a signed sample's bits are read as an unsigned index.
        const Expr x = Expr::input();
        return lut(sourceDepth_ == CV_16S ? x + (x < 0) * 65536 : x, Expr::input(1));
    }

    int sourceDepth_;
    int outputType_;
};

}  // namespace

void detail::LUT(InputArray src, InputArray lut, OutputArray dst) {
    const Arguments arguments("LUT");
    if (src.dims() > 2) {
        runOnHost(arguments, "more than 2 dimensions are left to OpenCV", Input(src), dst,
                  [&](const Mat& from, Mat& to) { cv::LUT(from, lut, to); });
        return;
    }
    const Input input = arguments.imageOfAnyDepth("src", src);
    Input table = arguments.imageOfAnyDepth("lut", lut);
    arguments.checkType("src", input.type(), input.depth() <= CV_16S, "8 or 16 bits of integers");
    arguments.checkType("lut", table.type(),
                        table.channels() == 1 || table.channels() == input.channels(),
                        "one channel, or as many as src has");
    const int entries = input.depth() < CV_16U ? 1 << 8 : 1 << 16;
    if (Size2d(table.size()).area() != entries) {
        arguments.refuse(format("lut is %dx%d; with %s it must have %d entries", table.size().width,
                                table.size().height, depthToString(input.depth()), entries));
    }
    if (!lut.isContinuous()) {
        table = Input(table.onHost().clone());
    }
    run(arguments, LookUp(input.depth(), CV_MAKETYPE(table.depth(), input.channels())),
        {input, table.reshaped(0, 1)}, dst, WHOLE_IMAGES);
}

void detail::equalizeHist(InputArray src, OutputArray dst) {
    const Arguments arguments("equalizeHist");
    const Input input = arguments.imageOfAnyDepth("src", src);
    arguments.checkType("src", input.type(), input.depth() == CV_8U, "CV_8U");
    Sequence passes = Sequence::of(std::make_shared<Counts>(input.type(), Counts::Options()));
    passes.chain(std::make_shared<Summary>(Summary::Kind::LEVELS, input.type()));
    passes.add(std::make_shared<LookUp>(CV_8U, input.type()), {0, passes.lastImage()});
    run(arguments, std::move(passes), {input}, dst, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
