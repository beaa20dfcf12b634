// Colour conversions, curves and tables as nodes.

#include "filters/colour/arithmetic-inl.hpp"
#include "filters/colour/video_frame.hpp"
#include "graph/composite.hpp"
#include "graph/formulas.hpp"

namespace cv::oclfilters {
namespace {

namespace colour = HWY_NAMESPACE::colour;

/// With this many terms, the curves are as accurate as floats, and a 16-bit image comes back
/// unchanged.
constexpr int CURVE_TERMS = 7;

/// The curves would turn infinity into NaN.
Expr finite(const Expr& x) {
    return min(x, 1e30);
}

class TableNode final : public Builtin {
public:
    /// The table has a row for each entry, and a column for each channel.
    explicit TableNode(const Mat_<double>& table) : Builtin({"lut", {}, table}) {}

    [[nodiscard]] int channels(int argumentChannels) const override {
        return std::max(argumentChannels, call().matrix.cols);
    }
    void check(const std::vector<int>& types) const override {
        const int own = call().matrix.cols;
        Arguments("lut").checkType(
            "x", types[0], own == 1 || CV_MAT_CN(types[0]) == 1 || CV_MAT_CN(types[0]) == own,
            "one channel, or as many as the table has");
    }
    /// It has no passes, since it is always expanded into a Formula.
    [[nodiscard]] Sequence passes(const Use& /*use*/) const override { return {}; }
    [[nodiscard]] std::optional<Size> inlineReach(int /*outputDepth*/) const override {
        return Size();
    }

    Channels expand(Expansion& formula, const Channels& argument) const override {
        const Mat_<double>& table = call().matrix;
        Channels values;
        for (int channel = 0; channel < channels(static_cast<int>(argument.size())); ++channel) {
            const Mat_<double> entries = table.col(channel % table.cols);
            values.push_back(formula.lookUp(argument[channel % argument.size()],
                                            {entries.begin(), entries.end()}));
        }
        return values;
    }
};

auto passesOf(const std::function<VideoFrame(Size)>& frame) {
    return [=](const Builtin::Use& use) {
        return Sequence::of(std::make_shared<VideoFrame>(frame(use.argumentSize)), 2);
    };
}

Expr fromFrameInOneImage(const Expr& x, int code) {
    const Arguments arguments("cvtColor");
    const Size smallest(2, 3);
    const auto frame = [=](Size size) {
        return VideoFrame::inOneImage(arguments, "x", code, 0, {size, VideoFrame::typeOf(code)});
    };
    const auto size = [=](Size argument, const Scalars& /*none*/) {
        return frame(argument).outputSize(argument);
    };
    const auto check = [=](const std::vector<int>& types) {
        std::ignore = VideoFrame::inOneImage(arguments, "x", code, 0, {smallest, types[0]});
    };
    return sized(
        {x, x}, {"cvtColor", {1.0 * code}}, {},
        {{}, size, passesOf(frame), frame(smallest).outputType(), Builtin::Scope::NEW_SIZE, check});
}

}  // namespace

Expr converted(const Expr& x, const Conversion& conversion) {
    if (conversion.kind == Conversion::GRAY) {
        return inDepth(gray(inDepth(x, conversion.depth), GRAY_BT601,
                            conversion.reads[0] == 0 ? ORDER_BGR : ORDER_RGB),
                       conversion.depth);
    }
    const auto formula = [&](auto kind) {
        const std::array<int, 3>& reads = conversion.reads;
        return colour::converted<kind(), Expr>(conversion, {x[reads[0]], x[reads[1]], x[reads[2]]});
    };
    const bool isShuffle = conversion.kind == Conversion::SHUFFLE;
    const auto results =
        isShuffle ? colour::Pixel<Expr>() : colour::withKind(conversion.kind, formula);
    std::vector<Expr> channels;
    for (int i = 0; i < conversion.channels; ++i) {
        const int pick = conversion.picks[i];
        channels.push_back(pick == Conversion::OPAQUE_ALPHA ? Expr(conversion.white())
                           : isShuffle                      ? x[pick]
                                                            : results[pick]);
    }
    return inDepth(merge(channels), conversion.depth);
}

Expr cvtColor(const Expr& x, int code) {
    const Arguments arguments("cvtColor");
    if (VideoFrame::isFrameCode(code)) {
        return fromFrameInOneImage(x, code);
    }
    if (!Conversion::isKnown(code)) {
        arguments.refuse(
            format("code is %d; in a formula, use one for channel order, alpha, gray, HSV, HLS, "
                   "YCrCb, YUV, XYZ or Lab, or from a video frame to colours",
                   code));
    }
    return composite({"cvtColor", {1.0 * code}}, {x}, {},
                     [=](const auto& image, const auto& types) {
                         return converted(image[0], Conversion::of(arguments, "x", code, types[0]));
                     });
}

Expr fromYuv(const Expr& y, const Expr& uv, int standard) {
    const Arguments arguments("fromYuv");
    const auto frame = [=](Size luma) {
        return VideoFrame::inTwoPlanes(arguments, COLOR_YUV2BGR_NV12, standard, luma);
    };
    const auto check = [=](const std::vector<int>& types) {
        arguments.checkType("y", types[0], types[0] == CV_8UC1, "CV_8UC1");
        arguments.checkType("uv", types[1], types[1] == CV_8UC2, "CV_8UC2");
    };
    const auto size = [=](Size luma, const Scalars& chroma) {
        VideoFrame::checkPlanes(arguments, "y", luma, "uv", givenSize(luma, chroma));
        return luma;
    };
    return sized(
        {y, uv}, {"fromYuv", {1.0 * standard}},
        {{"uv", Scalar::SIDE, uv.width()}, {"uv", Scalar::SIDE, uv.height()}},
        {{}, size, passesOf(frame), frame({}).outputType(), Builtin::Scope::NEW_SIZE, check});
}

Expr toLinear(const Expr& x) {
    return composite({"toLinear"}, {x}, {}, [](const auto& image, const auto& /*types*/) {
        return colour::linearOf<CURVE_TERMS>(finite(image[0]), 1);
    });
}

Expr toSrgb(const Expr& x) {
    return composite({"toSrgb"}, {x}, {}, [](const auto& image, const auto& /*types*/) {
        return colour::srgbOf<CURVE_TERMS>(finite(image[0]), 1);
    });
}

Expr lut(const Expr& x, InputArray table) {
    const Arguments arguments("lut");
    const Mat given = arguments.imageOfAnyDepth("table", table).onHost().clone();
    if (std::min(given.rows, given.cols) > 1 || given.total() > limits::TABLE_ENTRIES) {
        arguments.refuse(format("table is %dx%d; use one row or one column, of at most %d entries",
                                given.cols, given.rows, limits::TABLE_ENTRIES));
    }
    const Expr entry = filtered(
        {x}, std::make_shared<TableNode>(given.reshape(1, static_cast<int>(given.total()))));
    const int depth = given.depth();
    return depth == CV_8U || depth == CV_16U ? inDepth(entry, depth) : entry;
}

}  // namespace cv::oclfilters
