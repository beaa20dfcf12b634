#include "composed/recent_plans.hpp"
#include "cpu/strips.hpp"
#include "filters/colour/colour_rows.hpp"
#include "filters/colour/video_frame.hpp"
#include "filters/gray/gray.hpp"
#include "filters/reframe/reframe.hpp"
#include "graph/formulas.hpp"
#include "opencv2/oclfilters/colour.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {
namespace {

class Convert final : public Pointwise {
public:
    Convert(int code, const Conversion& conversion) : code_(code), conversion_(conversion) {}

    [[nodiscard]] int outputType() const override { return conversion_.outputType(); }

    using Pointwise::compute;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
            const Mat image = sources.front().part(strip.area());
            Mat output = strip.pixels;
            if (output.channels() == 1) {
                return extractChannel(image, output, conversion_.picks[0]);
            }
            const Size size = cpu::inLongestRows(image, output);
            for (int y = 0; y < size.height; ++y) {
                cpu::convertRow(conversion_, {{image.ptr(y)}, image.channels()}, output.ptr(y),
                                size.width);
            }
        });
    }

private:
    [[nodiscard]] const char* name() const override { return "cvtColor"; }
    [[nodiscard]] std::vector<double> constants() const override {
        return {1.0 * code_, 1.0 * conversion_.channels};
    }
    [[nodiscard]] Expr formula(const Expr& /*first*/, const Expr& /*second*/) const override {
        return converted(Expr::input(), conversion_);
    }

    int code_;
    Conversion conversion_;
};

/// The luma of a frame, for the codes that give gray from one.
std::shared_ptr<const Operation> lumaOf(const Arguments& arguments, int code, Shape image) {
    if (code == COLOR_YUV2GRAY_420) {
        const Size size = VideoFrame::inOneImage(arguments, "src", COLOR_YUV2BGR_NV12, 0, image)
                              .outputSize(image.size);
        return std::make_shared<Reframe>(image.size, Rect(Point(), size), 0, CV_8U);
    }
    arguments.checkType("src", image.type, image.type == CV_8UC2, "CV_8UC2 with this code");
    Conversion pick{Conversion::SHUFFLE, CV_8U, 1};
    pick.picks[0] = code == COLOR_YUV2GRAY_UYVY ? 1 : 0;
    return std::make_shared<Convert>(code, pick);
}

std::shared_ptr<const Operation> betweenPixels(const Arguments& arguments, int code,
                                               const Input& input, int dstCn) {
    arguments.checkDepth("src", input);
    const Conversion conversion = Conversion::of(arguments, "src", code, input.type(), dstCn);
    if (conversion.kind == Conversion::GRAY) {
        const int order = conversion.reads[0] == 0 ? ORDER_BGR : ORDER_RGB;
        return std::make_shared<Gray>(GrayWeights::of(arguments, GRAY_BT601, order), input.depth());
    }
    return std::make_shared<Convert>(code, conversion);
}

}  // namespace

void detail::cvtColor(InputArray src, OutputArray dst, int code, int dstCn) {
    const Arguments arguments("cvtColor");
    const Input input = arguments.imageOfAnyDepth("src", src);
    const Shape image{input.size(), input.type()};
    if (Conversion::isKnown(code)) {
        run(arguments, *betweenPixels(arguments, code, input, dstCn), {input}, dst, WHOLE_IMAGES);
    } else if (VideoFrame::isFrameCode(code)) {
        run(arguments, VideoFrame::inOneImage(arguments, "src", code, dstCn, image), {input, input},
            dst, WHOLE_IMAGES);
    } else if (code == COLOR_YUV2GRAY_420 || code == COLOR_YUV2GRAY_UYVY ||
               code == COLOR_YUV2GRAY_YUY2) {
        run(arguments, *lumaOf(arguments, code, image), {input}, dst, WHOLE_IMAGES);
    } else {
        runOnHost(arguments, format("code %d is left to imgproc", code).c_str(), input, dst,
                  [&](const Mat& from, Mat& to) { cv::cvtColor(from, to, code, dstCn); });
    }
}

void detail::cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                              int standard) {
    const Arguments arguments("cvtColorTwoPlane");
    const Input luma = arguments.imageOfAnyDepth("src1", src1);
    Input chroma = arguments.imageOfAnyDepth("src2", src2);
    arguments.checkType("src1", luma.type(), luma.type() == CV_8UC1, "CV_8UC1");
    // The chroma may be the lower rows of a frame that lies in one image. It then has one channel.
    if (chroma.type() == CV_8UC1 && chroma.size().width == luma.size().width &&
        luma.size().width % 2 == 0) {
        chroma = chroma.reshaped(2, chroma.size().height);
    }
    arguments.checkType("src2", chroma.type(), chroma.type() == CV_8UC2, "CV_8UC2");
    VideoFrame::checkPlanes(arguments, "src1", luma.size(), "src2", chroma.size());
    run(arguments, VideoFrame::inTwoPlanes(arguments, code, standard, luma.size()), {luma, chroma},
        dst, WHOLE_IMAGES);
}

}  // namespace cv::oclfilters
