#include "graph/composite.hpp"

#include "graph/node.hpp"

namespace cv::oclfilters {

Expr composite(Builtin::Call call, std::vector<Expr> images, const std::vector<Scalar>& scalars,
               Composite::Rewrite rewrite, Composite::Kind kind) {
    const auto imageCount = static_cast<int>(images.size());
    for (const Scalar& scalar : scalars) {
        scalar.check(Arguments(call.name.c_str()));
        images.push_back(scalar.formula);
    }
    Action action{Op::COMPOSITE};
    action.filter =
        std::make_shared<Composite>(std::move(call), kind, imageCount, std::move(rewrite));
    return ExprNode::make(std::move(action), std::move(images));
}

Expr ofCheckedType(const Expr& x, const std::string& name, std::function<void(int type)> check) {
    return composite({name}, {x}, {},
                     [check = std::move(check)](const auto& operands, const auto& types) {
                         check(types[0]);
                         return operands[0];
                     });
}

void checkUnsigned(const char* function, int type, bool takes16Bits) {
    const int depth = CV_MAT_DEPTH(type);
    if (depth != CV_8U && (depth != CV_16U || !takes16Bits)) {
        Arguments(function).refuse(format("x has depth %s; round it with u8(x)%s",
                                          depthToString(depth), takes16Bits ? " or u16(x)" : ""));
    }
}

}  // namespace cv::oclfilters
