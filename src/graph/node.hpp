#pragma once

#include <memory>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv2/oclfilters/expr.hpp"

namespace cv::oclfilters {

class Builtin;

/// What a pipeline may ask for. docs/pipelines.md states the same numbers.
namespace limits {
constexpr int TEXT_BYTES = 1 << 18;
constexpr int TEXT_NESTING = 100;
constexpr int TEXT_WEIGHTS = 1 << 22;
constexpr int NODES = 4096;
constexpr int NODE_CHANNELS = 1 << 16;
constexpr int INPUTS = 64;
constexpr int PARAMETERS = 64;
constexpr int REACH = 32767;
}  // namespace limits

enum class Op {
    NUMBER,
    PARAMETER,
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
    IS_NAN,
    TO_DEPTH,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MIN,
    MAX,
    POW,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL,
    EQUAL,
    NOT_EQUAL,
    SELECT,
    // Only in a graph.
    CHANNEL,
    MERGE,
    FILTER,
    // Only in a formula.
    SUM
};

constexpr bool isArithmetic(Op op) {
    return op >= Op::NEGATE && op <= Op::SELECT;
}

/// The operator's sign or the function's name, as in text.
const char* spelling(Op op);

/// Whether the spelling stands between the operands.
bool isInfix(Op op);

/// Counted from 1. A node that was built in C++ has line 0.
struct TextPosition {
    int line = 0;
    int column = 0;

    [[nodiscard]] std::string describe() const;
};

/// What a node does with its operands.
struct Action {
    Op op = Op::NUMBER;
    float number = 0;  ///< A number, or a parameter's first value.
    int index = 0;     ///< An input, a channel, a depth, or in a Graph a parameter.
    Point offset{};
    std::string name{};  ///< A parameter's.
    std::shared_ptr<const Builtin> filter{};
    TextPosition position{};
};

/// What an Expr points to.
struct ExprNode {
    Action action;
    std::vector<Expr> operands;
    int height;  ///< The longest chain of nodes from this one down.

    /// Refuses a chain that no pipeline takes, before it is too long for its own destructors.
    static Expr make(Action action, std::vector<Expr> operands = {});
    static const ExprNode& of(const Expr& expr) { return *expr.node_; }
};

}  // namespace cv::oclfilters
