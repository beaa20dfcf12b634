// The nodes that change size.

#include "cpu/depth.hpp"
#include "filters/reframe/reframe.hpp"
#include "filters/resize/resize.hpp"
#include "graph/sized.hpp"

namespace cv::oclfilters {
namespace {

Expr resampled(const char* name, const Expr& x, std::vector<Scalar> scalars, int method,
               Size2d (*size)(Size, const Scalars&)) {
    checkInterpolation(Arguments(name), "method", method);
    const auto output = picksPixels(method)            ? Builtin::Output::SOURCE_VALUES
                        : method == INTER_LINEAR_EXACT ? Builtin::Output::OWN_DEPTH_OR_FLOAT
                                                       : Builtin::Output::ROUNDED_FLOATS;
    const auto passes = [=](const Builtin::Use& use) {
        return resizePasses(use.argumentSize, use.size, {}, method, use.argumentDepth,
                            use.outputType);
    };
    return sized({x}, {name, {1.0 * method}}, std::move(scalars), {always(output), size, passes});
}

Point cornerOf(const Scalars& leftAndTop) {
    return {cvRound(leftAndTop[0]), cvRound(leftAndTop[1])};
}

Sequence reframed(const Builtin::Use& use, Point corner, double value) {
    return Sequence::of(
        std::make_shared<Reframe>(use.argumentSize, Rect(corner, use.size), value, use.outputType));
}

}  // namespace

Expr resize(const Expr& x, const Expr& width, const Expr& height, int method) {
    return resampled("resize", x,
                     {{"width", Scalar::SIDE, width}, {"height", Scalar::SIDE, height}}, method,
                     givenSize);
}

Expr scale(const Expr& x, const Expr& factor, int method) {
    return resampled(
        "scale", x, {{"factor", Scalar::FACTOR, factor}}, method,
        [](Size argument, const Scalars& scalars) { return Size2d(argument) * scalars[0]; });
}

Expr resizeLike(const Expr& x, const Expr& like, int method) {
    checkInterpolation(Arguments("resizeLike"), "method", method);
    return resize(x, like.width(), like.height(), method);
}

Expr pyrDown(const Expr& x) {
    const auto size = [](Size argument, const Scalars& /*none*/) { return halved(argument); };
    const auto passes = [](const Builtin::Use& use) {
        return pyrDownPasses(use.argumentSize, use.size, BORDER_DEFAULT, use.outputType);
    };
    return sized({x}, {"pyrDown"}, {}, {always(Builtin::Output::OWN_DEPTH_OR_FLOAT), size, passes});
}

Expr pyrUp(const Expr& x, const Expr& like) {
    const auto size = [](Size argument, const Scalars& sides) {
        checkDoubled(Arguments("pyrUp"), "like", argument, givenSize(argument, sides));
        return givenSize(argument, sides);
    };
    const auto passes = [](const Builtin::Use& use) {
        return pyrUpPasses(use.argumentSize, use.size, use.outputType);
    };
    return sized({x}, {"pyrUp"},
                 {{"like", Scalar::SIDE, like.width()}, {"like", Scalar::SIDE, like.height()}},
                 {always(Builtin::Output::OWN_DEPTH_OR_FLOAT), size, passes});
}

Expr crop(const Expr& x, const Expr& left, const Expr& top, const Expr& width, const Expr& height) {
    const auto size = [](Size argument, const Scalars& scalars) {
        const Rect part(cornerOf(scalars), Size(cvRound(scalars[2]), cvRound(scalars[3])));
        if (part.br().x > argument.width || part.br().y > argument.height) {
            Arguments("crop").refuse(
                format("%dx%d at (%d, %d) runs past the %dx%d image; take less, or pad it first",
                       part.width, part.height, part.x, part.y, argument.width, argument.height));
        }
        return part.size();
    };
    const auto passes = [](const Builtin::Use& use) {
        return reframed(use, cornerOf(use.scalars), 0);
    };
    return sized({x}, {"crop"},
                 {{"left", Scalar::OFFSET, left},
                  {"top", Scalar::OFFSET, top},
                  {"width", Scalar::SIDE, width},
                  {"height", Scalar::SIDE, height}},
                 {always(Builtin::Output::SOURCE_VALUES), size, passes});
}

Expr pad(const Expr& x, const Expr& left, const Expr& top, const Expr& right, const Expr& bottom,
         double value) {
    const float blank = static_cast<float>(value) + 0;
    const auto output = [=](int sourceDepth) {
        const bool fits = cpu::asStored(blank, sourceDepth) == blank;
        return fits ? Builtin::Output::SOURCE_VALUES : Builtin::Output::OWN_DEPTH_OR_FLOAT;
    };
    const auto size = [](Size argument, const Scalars& scalars) {
        return argument + Size(cornerOf(scalars)) + Size(cvRound(scalars[2]), cvRound(scalars[3]));
    };
    const auto passes = [=](const Builtin::Use& use) {
        return reframed(use, -cornerOf(use.scalars), blank);
    };
    return sized({x}, {"pad", {blank}},
                 {{"left", Scalar::OFFSET, left},
                  {"top", Scalar::OFFSET, top},
                  {"right", Scalar::OFFSET, right},
                  {"bottom", Scalar::OFFSET, bottom}},
                 {output, size, passes});
}

}  // namespace cv::oclfilters
