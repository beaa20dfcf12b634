#include "graph/composite.hpp"

namespace cv::oclfilters {

Expr composite(Builtin::Call call, std::vector<Expr> images, std::vector<Scalar> scalars,
               Composite::Rewrite rewrite, Composite::Kind kind) {
    for (const Scalar& scalar : scalars) {
        scalar.check(Arguments(call.name.c_str()));
        images.push_back(scalar.formula);
    }
    Action action{Op::COMPOSITE};
    action.composite = std::make_shared<Composite>(
        Composite{std::move(call), kind, std::move(scalars), std::move(rewrite)});
    return ExprNode::make(std::move(action), std::move(images));
}

const Builtin::Call* callOf(const Action& action) {
    return action.composite ? &action.composite->call
           : action.filter  ? &action.filter->call()
                            : nullptr;
}

void checkUnsigned(const char* function, int type, bool takes16Bits) {
    const int depth = CV_MAT_DEPTH(type);
    if (depth != CV_8U && (depth != CV_16U || !takes16Bits)) {
        Arguments(function).refuse(format("x has depth %s; round it with u8(x)%s",
                                          depthToString(depth), takes16Bits ? " or u16(x)" : ""));
    }
}

}  // namespace cv::oclfilters
