#include "graph/graph.hpp"

#include <map>
#include <tuple>
#include <unordered_map>

#include "core/arguments.hpp"
#include "core/geometry.hpp"
#include "graph/builtin.hpp"
#include "graph/text.hpp"

namespace cv::oclfilters {
namespace {

const Arguments ARGUMENTS("Pipeline");

/// Lists an Expr's nodes, and merges those that compute the same.
class Flattener {
public:
    void add(const Expr& output) {
        // A stack of our own, since a sum over a window is a chain of thousands.
        std::vector<const ExprNode*> pending{&ExprNode::of(output)};
        while (!pending.empty()) {
            const ExprNode* node = pending.back();
            std::vector<int> operands;
            for (const Expr& operand : node->operands) {
                const auto known = numbers_.find(&ExprNode::of(operand));
                if (known == numbers_.end()) {
                    pending.push_back(&ExprNode::of(operand));
                    break;
                }
                operands.push_back(known->second);
            }
            if (pending.back() == node) {
                numbers_[node] = numberOf({node->action, std::move(operands)});
                pending.pop_back();
            }
        }
    }

    int declare(const Action& parameter) {
        std::vector<Graph::Parameter>& known = graph_.parameters;
        for (size_t i = 0; i < known.size(); ++i) {
            if (known[i].name != parameter.name) {
                continue;
            }
            if (bitsOf(known[i].value) != bitsOf(parameter.number)) {
                ARGUMENTS.refuse(format("the parameter %s is both %g and %g; give it one value",
                                        inQuotes(parameter.name).c_str(), known[i].value,
                                        parameter.number));
            }
            return static_cast<int>(i);
        }
        if (known.size() == limits::PARAMETERS) {
            ARGUMENTS.refuse(format("the formula has more than %d parameters", limits::PARAMETERS));
        }
        known.push_back({parameter.name, parameter.number});
        return static_cast<int>(known.size()) - 1;
    }

    Graph take() { return std::move(graph_); }

private:
    using Key = std::tuple<Op, unsigned, int, int, int, std::vector<int>, int>;

    int numberOf(Graph::Node node) {
        Action& action = node.action;
        if (action.op == Op::PARAMETER) {
            action.index = declare(action);
        } else if (action.op == Op::INPUT) {
            graph_.inputs = std::max(graph_.inputs, action.index + 1);
        }
        const Key key(action.op, bitsOf(action.number), action.index, action.offset.x,
                      action.offset.y, node.operands, action.filter ? kindOf(*action.filter) : -1);
        const auto [entry, isNew] = distinct_.emplace(key, static_cast<int>(graph_.nodes.size()));
        if (isNew) {
            if (graph_.nodes.size() == limits::NODES) {
                ARGUMENTS.refuse(format("the formula has more than %d nodes", limits::NODES));
            }
            addReach(node);
            graph_.nodes.push_back(std::move(node));
        }
        return entry->second;
    }

    int kindOf(const Builtin& filter) {
        const int next = static_cast<int>(filters_.size());
        return filters_.emplace(std::pair(filter.name(), filter.arguments()), next).first->second;
    }

    void addReach(const Graph::Node& node) {
        Size reach;
        for (const int operand : node.operands) {
            reach = larger(reach, reaches_[operand]);
        }
        reach += node.action.filter ? node.action.filter->operation(CV_32F, CV_32F)->reach()
                                    : reachOf(node.action.offset);
        if (std::max(reach.width, reach.height) > limits::REACH) {
            graph_.refuse(node, format("reads %d by %d pixels away; the limit of reach is %d",
                                       reach.width, reach.height, limits::REACH));
        }
        reaches_.push_back(reach);
    }

    Graph graph_;
    std::vector<Size> reaches_;
    std::unordered_map<const ExprNode*, int> numbers_;
    std::map<Key, int> distinct_;
    std::map<std::pair<std::string, std::vector<double>>, int> filters_;
};

std::string nameOfCall(const Action& action) {
    if (action.op == Op::TO_DEPTH) {
        return action.index == CV_8U ? "u8" : action.index == CV_16U ? "u16" : "s16";
    }
    return action.filter ? action.filter->name() : spelling(action.op);
}

}  // namespace

Graph Graph::of(const Expr& output, const std::vector<Expr>& declared) {
    Flattener flattener;
    for (const Expr& parameter : declared) {
        flattener.declare(ExprNode::of(parameter).action);
    }
    flattener.add(output);
    return flattener.take();
}

void Graph::refuse(const Node& node, const std::string& problem) const {
    const TextPosition position = node.action.position;
    ARGUMENTS.refuse((position.line > 0 ? position.describe() + ": " : "") + describe(node) + " " +
                     problem);
}

std::string Graph::describe(const Node& node, int levels) const {
    const Action& action = node.action;
    if (levels == 0 && !node.operands.empty()) {
        return "...";
    }
    const auto operand = [&](size_t i) { return describe(nodes[node.operands[i]], levels - 1); };
    const auto tightOperand = [&](size_t i) {
        const bool needsBrackets = levels > 1 && isInfix(nodes[node.operands[i]].action.op);
        return needsBrackets ? "(" + operand(i) + ")" : operand(i);
    };
    switch (action.op) {
    case Op::NUMBER:
        return shortestDecimal(action.number);
    case Op::PARAMETER:
        return inQuotes(action.name);
    case Op::COLUMN:
    case Op::ROW:
        return spelling(action.op);
    case Op::INPUT:
        return action.index == 0 ? "in" : format("in%d", action.index);
    case Op::AT:
        return tightOperand(0) + format(".at(%d, %d)", action.offset.x, action.offset.y);
    case Op::CHANNEL:
        return tightOperand(0) + format("[%d]", action.index);
    case Op::NEGATE:
        return "-" + tightOperand(0);
    default:
        break;
    }
    if (isInfix(action.op)) {
        return tightOperand(0) + " " + spelling(action.op) + " " + tightOperand(1);
    }
    constexpr size_t SHOWN_OPERANDS = 4;
    std::string call = nameOfCall(action) + "(" + operand(0);
    for (size_t i = 1; i < std::min(node.operands.size(), SHOWN_OPERANDS); ++i) {
        call += ", " + operand(i);
    }
    return call + (node.operands.size() > SHOWN_OPERANDS ? ", ...)" : ")");
}

}  // namespace cv::oclfilters
