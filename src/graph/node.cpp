#include "graph/node.hpp"

#include <algorithm>

#include "core/arguments.hpp"

namespace cv::oclfilters {

bool isInfix(Op op) {
    return (op >= Op::ADD && op <= Op::DIVIDE) || (op >= Op::LESS && op <= Op::NOT_EQUAL);
}

Expr ExprNode::make(Action action, std::vector<Expr> operands) {
    int below = 0;
    bool readsOnlyScalars = true;
    for (const Expr& operand : operands) {
        below = std::max(below, of(operand).height);
        readsOnlyScalars = readsOnlyScalars && of(operand).isScalar;
    }
    if (below == limits::NODES) {
        Arguments("Expr").refuse(format("the formula has more than %d nodes", limits::NODES));
    }
    const Op op = action.op;
    const bool isScalar = op == Op::NUMBER || op == Op::PARAMETER || isMeasure(op) ||
                          (isArithmetic(op) && readsOnlyScalars);
    return Expr(std::make_shared<const ExprNode>(
        ExprNode{std::move(action), std::move(operands), below + 1, isScalar}));
}

}  // namespace cv::oclfilters
