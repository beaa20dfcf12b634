#include <cmath>

#include "cpu/depth.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {

double evaluate(const Action& action, const std::vector<double>& operands) {
    const double a = operands.front();
    const double b = operands[operands.size() / 2];
    switch (action.op) {
    case Op::NEGATE:
        return -a;
    case Op::ABS:
        return std::abs(a);
    case Op::FLOOR:
        return std::floor(a);
    case Op::ROUND:
        return std::rint(a);
    case Op::SQRT:
        return std::sqrt(a);
    case Op::EXP:
        return std::exp(a);
    case Op::LOG:
        return std::log(a);
    case Op::SIN:
        return std::sin(a);
    case Op::COS:
        return std::cos(a);
    case Op::ATAN2:
        return std::atan2(a, b);
    case Op::MODULO: {
        // The second step corrects for a quotient that was rounded.
        const double first = std::fma(-std::floor(a / b), b, a);
        const double rest = std::fma(-std::floor(first / b), b, first);
        return rest * b < 0 ? 0 : rest;
    }
    case Op::MULTIPLY_ADD:
        return std::fma(a, b, operands.back());
    case Op::TO_HALF: {
        Mat half;
        Mat(1, 1, CV_64F, a).convertTo(half, CV_16F);
        return Mat_<double>(half)(0);
    }
    case Op::TO_DEPTH:
        return cpu::asStored(a, action.index);
    case Op::ADD:
        return a + b;
    case Op::SUBTRACT:
        return a - b;
    case Op::MULTIPLY:
        return a * b;
    case Op::DIVIDE:
        return a / b;
    case Op::MIN:
        return std::min(a, b);
    case Op::MAX:
        return std::max(a, b);
    case Op::POW:
        return std::pow(a, b);
    case Op::SELECT:
        return a != 0 ? b : operands.back();
    default:
        break;
    }
    const Op op = action.op;
    const bool holds = op == Op::IS_NAN          ? std::isnan(a)
                       : op == Op::LESS          ? a < b
                       : op == Op::LESS_EQUAL    ? a <= b
                       : op == Op::GREATER       ? a > b
                       : op == Op::GREATER_EQUAL ? a >= b
                       : op == Op::EQUAL         ? a == b
                                                 : a != b;
    return holds ? 1 : 0;
}

}  // namespace cv::oclfilters
