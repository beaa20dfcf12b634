#include "opencv2/oclfilters/expr.hpp"

#include "core/arguments.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

Expr node(Op op, std::vector<Expr> operands = {}, int index = 0) {
    return ExprNode::make({op, 0, index}, std::move(operands));
}

Expr asTest(const Expr& x) {
    const Op op = ExprNode::of(x).action.op;
    return op >= Op::LESS && op <= Op::NOT_EQUAL ? x : x != 0;
}

}  // namespace

Expr::Expr(std::shared_ptr<const ExprNode> node) : node_(std::move(node)) {}

Expr::Expr(double value) : Expr(ExprNode::make({Op::NUMBER, value})) {}

Expr Expr::input(int index) {
    if (index < 0 || index >= limits::INPUTS) {
        Arguments("input").refuse(
            format("the index is %d; use 0 to %d", index, limits::INPUTS - 1));
    }
    return node(Op::INPUT, {}, index);
}

Expr Expr::param(const String& name, double value) {
    if (name.empty()) {
        Arguments("param").refuse("the name is empty; give one that Pipeline::set can use");
    }
    return ExprNode::make({Op::PARAMETER, value, 0, {}, name});
}

Expr Expr::col() {
    return node(Op::COLUMN);
}

Expr Expr::row() {
    return node(Op::ROW);
}

Expr Expr::width() const {
    return node(Op::WIDTH, {*this});
}

Expr Expr::height() const {
    return node(Op::HEIGHT, {*this});
}

Expr Expr::at(int dx, int dy) const {
    if (std::min(dx, dy) < -limits::REACH || std::max(dx, dy) > limits::REACH) {
        Arguments("at").refuse(
            format("the offset is (%d, %d); use at most %d either way", dx, dy, limits::REACH));
    }
    return ExprNode::make({Op::AT, 0, 0, {dx, dy}}, {*this});
}

Expr Expr::operator[](int channel) const {
    if (channel < 0 || channel >= CV_CN_MAX) {
        Arguments("Expr").refuse(format("the channel is %d; use 0 to %d", channel, CV_CN_MAX - 1));
    }
    return node(Op::CHANNEL, {*this}, channel);
}

Expr& Expr::operator+=(const Expr& other) {
    return *this = *this + other;
}

Expr& Expr::operator-=(const Expr& other) {
    return *this = *this - other;
}

Expr& Expr::operator*=(const Expr& other) {
    return *this = *this * other;
}

Expr& Expr::operator/=(const Expr& other) {
    return *this = *this / other;
}

Expr operator-(const Expr& x) {
    return node(Op::NEGATE, {x});
}

Expr sqrt(const Expr& x) {
    return node(Op::SQRT, {x});
}

Expr abs(const Expr& x) {
    return node(Op::ABS, {x});
}

Expr floor(const Expr& x) {
    return node(Op::FLOOR, {x});
}

Expr ceil(const Expr& x) {
    return -floor(-x);
}

Expr round(const Expr& x) {
    return node(Op::ROUND, {x});
}

Expr exp(const Expr& x) {
    return node(Op::EXP, {x});
}

Expr log(const Expr& x) {
    return node(Op::LOG, {x});
}

Expr sin(const Expr& x) {
    return node(Op::SIN, {x});
}

Expr cos(const Expr& x) {
    return node(Op::COS, {x});
}

Expr atan2(const Expr& y, const Expr& x) {
    return node(Op::ATAN2, {y, x});
}

Expr isnan(const Expr& x) {
    return node(Op::IS_NAN, {x});
}

Expr operator+(const Expr& a, const Expr& b) {
    return node(Op::ADD, {a, b});
}

Expr operator-(const Expr& a, const Expr& b) {
    return node(Op::SUBTRACT, {a, b});
}

Expr operator*(const Expr& a, const Expr& b) {
    return node(Op::MULTIPLY, {a, b});
}

Expr operator/(const Expr& a, const Expr& b) {
    return node(Op::DIVIDE, {a, b});
}

Expr operator%(const Expr& a, const Expr& b) {
    return node(Op::MODULO, {a, b});
}

Expr operator<(const Expr& a, const Expr& b) {
    return node(Op::LESS, {a, b});
}

Expr operator<=(const Expr& a, const Expr& b) {
    return node(Op::LESS_EQUAL, {a, b});
}

Expr operator>(const Expr& a, const Expr& b) {
    return node(Op::GREATER, {a, b});
}

Expr operator>=(const Expr& a, const Expr& b) {
    return node(Op::GREATER_EQUAL, {a, b});
}

Expr operator==(const Expr& a, const Expr& b) {
    return node(Op::EQUAL, {a, b});
}

Expr operator!=(const Expr& a, const Expr& b) {
    return node(Op::NOT_EQUAL, {a, b});
}

Expr operator&&(const Expr& a, const Expr& b) {
    return min(asTest(a), asTest(b));
}

Expr operator||(const Expr& a, const Expr& b) {
    return max(asTest(a), asTest(b));
}

Expr operator!(const Expr& x) {
    return x == 0;
}

Expr mix(const Expr& a, const Expr& b, const Expr& t) {
    return a + t * (b - a);
}

Expr min(const Expr& a, const Expr& b) {
    return node(Op::MIN, {a, b});
}

Expr max(const Expr& a, const Expr& b) {
    return node(Op::MAX, {a, b});
}

Expr pow(const Expr& base, const Expr& exponent) {
    return node(Op::POW, {base, exponent});
}

Expr select(const Expr& condition, const Expr& then, const Expr& otherwise) {
    return node(Op::SELECT, {condition, then, otherwise});
}

Expr mulAdd(const Expr& a, const Expr& b, const Expr& c) {
    return node(Op::MULTIPLY_ADD, {a, b, c});
}

Expr bitsOf(const Expr& x) {
    return node(Op::BITS_OF, {x});
}

Expr fromBits(const Expr& bits) {
    return node(Op::FROM_BITS, {bits});
}

Expr statisticIn(const Expr& table, int channels) {
    return node(Op::STATISTIC, {table}, channels);
}

Expr lut(const Expr& x, const Expr& table) {
    return node(Op::LOOK_UP, {x, table});
}

Expr inDepth(const Expr& x, int depth) {
    return depth < CV_32F ? node(Op::TO_DEPTH, {x}, depth) : x;
}

Expr clamp(const Expr& x, const Expr& low, const Expr& high) {
    return min(max(x, low), high);
}

Expr u8(const Expr& x) {
    return node(Op::TO_DEPTH, {x}, CV_8U);
}

Expr u16(const Expr& x) {
    return node(Op::TO_DEPTH, {x}, CV_16U);
}

Expr s16(const Expr& x) {
    return node(Op::TO_DEPTH, {x}, CV_16S);
}

Expr f16(const Expr& x) {
    return node(Op::TO_HALF, {x});
}

Expr f32(const Expr& x) {
    return node(Op::TO_DEPTH, {x}, CV_32F);
}

Expr merge(const std::vector<Expr>& parts) {
    if (parts.empty() || parts.size() > CV_CN_MAX) {
        Arguments("merge").refuse(
            format("there are %zu parts; pass 1 to %d", parts.size(), CV_CN_MAX));
    }
    return node(Op::MERGE, parts);
}

}  // namespace cv::oclfilters
