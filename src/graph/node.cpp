#include "graph/node.hpp"

#include <algorithm>
#include <array>

#include "core/arguments.hpp"

namespace cv::oclfilters {

const char* spelling(Op op) {
    static constexpr std::array BY_OP{
        "number", "param", "col",   "row", "in", "at", "-",      "abs", "floor", "round",  "sqrt",
        "exp",    "log",   "isnan", "u8",  "+",  "-",  "*",      "/",   "min",   "max",    "pow",
        "<",      "<=",    ">",     ">=",  "==", "!=", "select", "[]",  "merge", "filter", "sum"};
    static_assert(BY_OP.size() == static_cast<size_t>(Op::SUM) + 1);
    return BY_OP[static_cast<size_t>(op)];
}

bool isInfix(Op op) {
    return (op >= Op::ADD && op <= Op::DIVIDE) || (op >= Op::LESS && op <= Op::NOT_EQUAL);
}

std::string TextPosition::describe() const {
    return format("line %d, column %d", line, column);
}

Expr ExprNode::make(Action action, std::vector<Expr> operands) {
    int below = 0;
    for (const Expr& operand : operands) {
        below = std::max(below, of(operand).height);
    }
    if (below == limits::NODES) {
        Arguments("Expr").refuse(format("the formula has more than %d nodes", limits::NODES));
    }
    return Expr(std::make_shared<const ExprNode>(
        ExprNode{std::move(action), std::move(operands), below + 1}));
}

}  // namespace cv::oclfilters
