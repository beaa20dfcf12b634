#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "graph/text.hpp"
#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

class Builtin;
struct Composite;
class LateCall;

/// The limits on a pipeline. docs/language.md states the same numbers.
namespace limits {
constexpr int TEXT_BYTES = 1 << 18;
constexpr int TEXT_NESTING = 100;
/// Writing out loops and functions may give as many terms as the longest text could have had.
constexpr int TEXT_TERMS = TEXT_BYTES;
constexpr int TEXT_WEIGHTS = 1 << 22;
constexpr int NODES = 4096;
constexpr int NODE_CHANNELS = 1 << 16;
constexpr int INPUTS = 64;
constexpr int RESULTS = 64;
constexpr int PARAMETERS = 64;
constexpr int TABLE_ENTRIES = 1 << 24;
constexpr int REACH = 32767;
}  // namespace limits

enum class Op {
    NUMBER,
    PARAMETER,
    WIDTH,
    HEIGHT,
    COLUMN,
    ROW,
    INPUT,
    AT,
    // Arithmetic, channel by channel.
    NEGATE,
    ABS,
    FLOOR,
    ROUND,
    SQRT,
    EXP,
    LOG,
    SIN,
    COS,
    IS_NAN,
    TO_HALF,
    TO_DEPTH,
    BITS_OF,
    FROM_BITS,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    MIN,
    MAX,
    POW,
    ATAN2,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL,
    EQUAL,
    NOT_EQUAL,
    MULTIPLY_ADD,
    SELECT,
    // The last operand of these two is a table, whose size need not match the other operands'.
    STATISTIC,  ///< Reads a row of floats, with one for each of `index` channels.
    LOOK_UP,
    // These appear only in a Graph.
    CHANNEL,
    MERGE,
    FILTER,
    COMPOSITE,  ///< It is written out in other nodes once its operands have types.
    LATE,       ///< It is made once the parameters have values.
    // These appear only in a Formula.
    SUM,
    LOOK_UP_CONSTANT
};

constexpr bool isArithmetic(Op op) {
    return op >= Op::NEGATE && op <= Op::SELECT;
}

constexpr bool isMeasure(Op op) {
    return op == Op::WIDTH || op == Op::HEIGHT;
}

constexpr bool readsTable(Op op) {
    return op == Op::STATISTIC || op == Op::LOOK_UP;
}

/// Whether its sign stands between the operands.
bool isInfix(Op op);

/// What a node does with its operands.
struct Action {
    Op op = Op::NUMBER;
    double number = 0;  ///< The value of a number, or a parameter's first value.
    /// The number of an input or a channel, a depth, or in a Graph a parameter's number.
    int index = 0;
    Point offset{};
    std::string name{};  ///< The name of a parameter.
    std::shared_ptr<const Builtin> filter{};
    std::shared_ptr<const Composite> composite{};
    std::shared_ptr<const LateCall> late{};
    TextPosition position{};
    /// Whether a late call made this node, so that its constants may keep changing.
    bool followsParameters = false;
};

/// Computes one node of a scalar, such as a size or a sigma. It works in double, which holds every
/// size exactly.
double evaluate(const Action& action, const std::vector<double>& operands);

/// What an Expr points to.
struct ExprNode {
    Action action;
    std::vector<Expr> operands;
    int height;  ///< The longest chain of nodes from this one down.
    /// Whether it is made of numbers, parameters and sizes alone, so that it is known before any
    /// pixel is.
    bool isScalar;
    std::optional<double> constant;  ///< Its value as a scalar, if it is made of numbers alone.

    /// Refuses a chain of nodes that no pipeline takes, before it is so long that destroying it
    /// would overflow the stack.
    static Expr make(Action action, std::vector<Expr> operands = {});
    static const ExprNode& of(const Expr& expr) { return *expr.node_; }
};

/// Returns the formula with this position in a text, unless it already has a position.
Expr placed(const Expr& expr, TextPosition position, bool followsParameters = false);

// These operations are only for the library's own formulas. src/cpu/arithmetic-inl.hpp defines
// each.
Expr mulAdd(const Expr& a, const Expr& b, const Expr& c);
Expr bitsOf(const Expr& x);
Expr fromBits(const Expr& bits);

/// The numbers in a row of floats, as the channels of a value that fits any size.
Expr statisticIn(const Expr& table, int channels);

/// Rounds `x` to 8U, 16U or 16S. For a depth of floats it returns `x` itself.
Expr inDepth(const Expr& x, int depth);

}  // namespace cv::oclfilters
