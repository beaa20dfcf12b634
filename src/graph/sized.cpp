#include "graph/sized.hpp"

#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

class SizedNode final : public Builtin {
public:
    SizedNode(Call call, int images, std::vector<Scalar> scalars, SizedRules rules)
        : Builtin(std::move(call)),
          images_(images),
          scalars_(std::move(scalars)),
          rules_(std::move(rules)) {}

    [[nodiscard]] Output output(int sourceDepth) const override {
        return rules_.output(sourceDepth);
    }
    [[nodiscard]] std::optional<int> ownType() const override { return rules_.ownType; }
    [[nodiscard]] int images() const override { return images_; }
    [[nodiscard]] Scope scope() const override { return rules_.scope; }
    [[nodiscard]] Sequence passes(const Use& use) const override { return rules_.passes(use); }

    void check(const std::vector<int>& types) const override {
        if (rules_.check) {
            rules_.check(types);
        }
    }

    [[nodiscard]] Size2d size(Size argument, const Scalars& values) const override {
        for (size_t i = 0; i < values.size(); ++i) {
            scalars_[i].check(Arguments(call().name.c_str()), values[i]);
        }
        return rules_.size(argument, values);
    }

private:
    int images_;
    std::vector<Scalar> scalars_;
    SizedRules rules_;
};

}  // namespace

void Scalar::check(const Arguments& arguments, double value) const {
    const int least = kind == SIDE ? 1 : 0;
    switch (kind) {
    case FACTOR:
        std::ignore = arguments.scale(name, value);
        return;
    case FINITE:
        return arguments.checkFinite(name, value);
    case PERCENT:
        if (!(value >= 0 && value <= 100)) {
            arguments.refuse(format("%s is %g; use 0 to 100", name, value));
        }
        return;
    default:
        if (!(std::rint(value) >= least && value <= Arguments::MAX_IMAGE_SIDE)) {
            arguments.refuse(
                format("%s is %.10g; use %d to %d", name, value, least, Arguments::MAX_IMAGE_SIDE));
        }
    }
}

void Scalar::check(const Arguments& arguments) const {
    const ExprNode& node = ExprNode::of(formula);
    if (!node.isScalar) {
        arguments.refuse(format(
            "%s depends on pixels; make it of numbers, parameters, width() and height()", name));
    }
    if (node.constant) {
        check(arguments, *node.constant);
    }
}

Expr sized(std::vector<Expr> images, Builtin::Call call, std::vector<Scalar> scalars,
           SizedRules rules) {
    const auto imageCount = static_cast<int>(images.size());
    for (const Scalar& scalar : scalars) {
        scalar.check(Arguments(call.name.c_str()));
        images.push_back(scalar.formula);
    }
    return filtered(std::move(images),
                    std::make_shared<SizedNode>(std::move(call), imageCount, std::move(scalars),
                                                std::move(rules)));
}

}  // namespace cv::oclfilters
