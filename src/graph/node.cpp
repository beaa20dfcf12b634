#include "graph/node.hpp"

#include <algorithm>

#include "core/arguments.hpp"

namespace cv::oclfilters {

bool isInfix(Op op) {
    return (op >= Op::ADD && op <= Op::MODULO) || (op >= Op::LESS && op <= Op::NOT_EQUAL);
}

Expr ExprNode::make(Action action, std::vector<Expr> operands) {
    int below = 0;
    bool readsOnlyScalars = true;
    std::vector<double> constants;
    for (const Expr& operand : operands) {
        below = std::max(below, of(operand).height);
        readsOnlyScalars = readsOnlyScalars && of(operand).isScalar;
        if (const std::optional<double> constant = of(operand).constant) {
            constants.push_back(*constant);
        }
    }
    if (below == limits::NODES) {
        Arguments("Expr").refuse(format("the formula has more than %d nodes", limits::NODES));
    }
    const Op op = action.op;
    // The bits of a float have no counterpart in double.
    const bool evaluates = isArithmetic(op) && op != Op::BITS_OF && op != Op::FROM_BITS;
    const bool isScalar =
        op == Op::NUMBER || op == Op::PARAMETER || isMeasure(op) || (evaluates && readsOnlyScalars);
    std::optional<double> constant;
    if (op == Op::NUMBER || (evaluates && constants.size() == operands.size())) {
        constant = op == Op::NUMBER ? action.number : evaluate(action, constants);
    }
    return Expr(std::make_shared<const ExprNode>(
        ExprNode{std::move(action), std::move(operands), below + 1, isScalar, constant}));
}

Expr placed(const Expr& expr, TextPosition position, bool followsParameters) {
    // A call such as sum(x) gives its argument, and a loop of them must not copy that each time.
    if (ExprNode::of(expr).action.position.line > 0 || ExprNode::of(expr).operands.empty()) {
        return expr;
    }
    ExprNode node = ExprNode::of(expr);
    node.action.position = position;
    node.action.followsParameters = followsParameters;
    return ExprNode::make(std::move(node.action), std::move(node.operands));
}

}  // namespace cv::oclfilters
