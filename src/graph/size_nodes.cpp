// The nodes that change size.

#include "cpu/depth.hpp"
#include "filters/reframe/reframe.hpp"
#include "filters/resize/resize.hpp"
#include "graph/builtin.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

using Scalars = std::vector<double>;

/// An argument that is worked out for each call, from the inputs' sizes and the parameters.
struct Scalar {
    enum Kind { SIDE, OFFSET, FACTOR };

    const char* name;
    Kind kind;
    Expr formula;

    void check(const Arguments& arguments, double value) const {
        if (kind == FACTOR) {
            std::ignore = arguments.scale(name, value);
            return;
        }
        const int least = kind == SIDE ? 1 : 0;
        if (!(std::rint(value) >= least && value <= Arguments::MAX_IMAGE_SIDE)) {
            arguments.refuse(
                format("%s is %.10g; use %d to %d", name, value, least, Arguments::MAX_IMAGE_SIDE));
        }
    }
};

class SizeNode final : public Builtin {
public:
    struct Rules {
        std::function<Output(int sourceDepth)> output;
        std::function<Size2d(Size argument, const Scalars& scalars)> size;
        std::function<Sequence(const Use& use)> passes;
    };

    SizeNode(Call call, std::vector<Scalar> scalars, Rules rules)
        : Builtin(std::move(call)), scalars_(std::move(scalars)), rules_(std::move(rules)) {}

    [[nodiscard]] Output output(int sourceDepth) const override {
        return rules_.output(sourceDepth);
    }
    [[nodiscard]] bool changesSize() const override { return true; }
    [[nodiscard]] Sequence passes(const Use& use) const override { return rules_.passes(use); }

    [[nodiscard]] Size2d size(Size argument, const Scalars& values) const override {
        for (size_t i = 0; i < values.size(); ++i) {
            scalars_[i].check(Arguments(call().name.c_str()), values[i]);
        }
        return rules_.size(argument, values);
    }

private:
    std::vector<Scalar> scalars_;
    Rules rules_;
};

/// What is constant is refused here, and the rest when the sizes are known.
Expr resized(const Expr& x, Builtin::Call call, std::vector<Scalar> scalars,
             SizeNode::Rules rules) {
    const Arguments arguments(call.name.c_str());
    std::vector<Expr> operands;
    for (const Scalar& scalar : scalars) {
        const ExprNode& node = ExprNode::of(scalar.formula);
        if (!node.isScalar) {
            arguments.refuse(
                format("%s depends on pixels; make it of numbers, parameters, width() and height()",
                       scalar.name));
        }
        if (node.action.op == Op::NUMBER) {
            scalar.check(arguments, node.action.number);
        }
        operands.push_back(scalar.formula);
    }
    return filtered(
        x, std::make_shared<SizeNode>(std::move(call), std::move(scalars), std::move(rules)),
        std::move(operands));
}

auto always(Builtin::Output output) {
    return [=](int /*sourceDepth*/) { return output; };
}

Size2d givenSize(Size /*argument*/, const Scalars& sides) {
    return {sides[0], sides[1]};
}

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
    return resized(x, {name, {1.0 * method}}, std::move(scalars), {always(output), size, passes});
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
    return resized(x, {"pyrDown"}, {}, {always(Builtin::Output::OWN_DEPTH_OR_FLOAT), size, passes});
}

Expr pyrUp(const Expr& x, const Expr& like) {
    const auto size = [](Size argument, const Scalars& sides) {
        checkDoubled(Arguments("pyrUp"), "like", argument, givenSize(argument, sides));
        return givenSize(argument, sides);
    };
    const auto passes = [](const Builtin::Use& use) {
        return pyrUpPasses(use.argumentSize, use.size, use.outputType);
    };
    return resized(x, {"pyrUp"},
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
    return resized(x, {"crop"},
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
        bool fits = false;
        cpu::withNativeSample(sourceDepth, [&](auto sample) {
            fits = cpu::toSample<decltype(sample)>(blank) == blank;
        });
        return fits ? Builtin::Output::SOURCE_VALUES : Builtin::Output::OWN_DEPTH_OR_FLOAT;
    };
    const auto size = [](Size argument, const Scalars& scalars) {
        return argument + Size(cornerOf(scalars)) + Size(cvRound(scalars[2]), cvRound(scalars[3]));
    };
    const auto passes = [=](const Builtin::Use& use) {
        return reframed(use, -cornerOf(use.scalars), blank);
    };
    return resized(x, {"pad", {blank}},
                   {{"left", Scalar::OFFSET, left},
                    {"top", Scalar::OFFSET, top},
                    {"right", Scalar::OFFSET, right},
                    {"bottom", Scalar::OFFSET, bottom}},
                   {output, size, passes});
}

}  // namespace cv::oclfilters
