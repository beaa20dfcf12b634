#include "graph/graph.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/arguments.hpp"
#include "core/geometry.hpp"
#include "graph/composite.hpp"
#include "graph/late.hpp"
#include "graph/text.hpp"

namespace cv::oclfilters {
namespace {

const Arguments ARGUMENTS("Pipeline");

/// Lists an Expr's nodes, and merges those that compute the same.
class Flattener {
public:
    void addResult(const Expr& result) { graph_.results.push_back(withASize(add(result))); }

    /// Returns the number of its node. The formula must outlive this object.
    int add(const Expr& formula) {
        // This keeps its own stack instead of recursing, since a sum over a window is a chain of
        // thousands of nodes.
        std::vector<const ExprNode*> pending{&ExprNode::of(formula)};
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
                numbers_[node] = numberOf(nodeOf(node->action, std::move(operands)));
                pending.pop_back();
            }
        }
        return numbers_[&ExprNode::of(formula)];
    }

    int declare(const Action& parameter) {
        std::vector<Graph::Parameter>& known = graph_.parameters;
        for (size_t i = 0; i < known.size(); ++i) {
            if (known[i].name != parameter.name) {
                continue;
            }
            if (bitsOf(static_cast<float>(known[i].value)) !=
                bitsOf(static_cast<float>(parameter.number))) {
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

    [[nodiscard]] const Graph& graph() const { return graph_; }
    Graph take() { return std::move(graph_); }

private:
    using Numbers = std::vector<int>;
    using Key = std::tuple<Op, int64, int, int, int, Numbers, Numbers, int, bool, const LateCall*>;

    static int64 keyOf(double number) {
        Cv64suf bits{};
        bits.f = number;
        return bits.i;
    }

    Graph::Node nodeOf(const Action& action, Numbers operands) {
        const Op op = action.op;
        if (isMeasure(op)) {
            graph_.measuresSize = true;
            return {action, {}, {withASize(operands[0])}, true};
        }
        if (op == Op::LATE) {
            const auto settings = operands.end() - action.late->settings();
            return {action, {operands.begin(), settings}, {settings, operands.end()}};
        }
        // The gray of a mean colour, say, is still a number for the whole image.
        if (op == Op::FILTER && action.filter->inlineReach(CV_32F) == Size() &&
            graph_.nodes[operands[0]].fitsAnySize && graph_.nodes[operands[0]].readsStatistic) {
            return {action, std::move(operands), {}, true};
        }
        if (op == Op::FILTER || op == Op::AT || readsTable(op)) {
            const auto scope =
                op == Op::FILTER ? action.filter->scope() : Builtin::Scope::NEIGHBOURHOOD;
            graph_.changesSize |= scope == Builtin::Scope::NEW_SIZE;
            graph_.readsWholeImages |= scope == Builtin::Scope::WHOLE_IMAGE || readsTable(op);
            const auto scalars =
                op == Op::FILTER ? operands.begin() + action.filter->images() : operands.end();
            std::transform(operands.begin(), scalars, operands.begin(),
                           [&](int image) { return withASize(image); });
            return {action,
                    {operands.begin(), scalars},
                    {scalars, operands.end()},
                    op == Op::STATISTIC};
        }
        if (op == Op::COMPOSITE && action.composite->kind == Composite::STATISTIC) {
            return {action, {}, std::move(operands), true};
        }
        const bool fitsAnySize =
            op != Op::INPUT && std::all_of(operands.begin(), operands.end(), [&](int operand) {
                return graph_.nodes[operand].fitsAnySize;
            });
        return {action, std::move(operands), {}, fitsAnySize};
    }

    /// Where an image is needed, a value that fits any size takes the size of the first input.
    int withASize(int number) {
        if (!graph_.nodes[number].fitsAnySize) {
            return number;
        }
        Graph::Node twin = graph_.nodes[number];
        twin.fitsAnySize = false;
        return numberOf(std::move(twin));
    }

    int numberOf(Graph::Node node) {
        Action& action = node.action;
        if (action.op == Op::PARAMETER) {
            action.index = declare(action);
        } else if (action.op == Op::INPUT) {
            graph_.inputs = std::max(graph_.inputs, action.index + 1);
        }
        const Key key(action.op, action.op == Op::NUMBER ? keyOf(action.number) : 0, action.index,
                      action.offset.x, action.offset.y, node.operands, node.consulted,
                      callOf(action) != nullptr ? kindOf(*callOf(action)) : -1, node.fitsAnySize,
                      action.late.get());
        const auto [entry, isNew] = distinct_.emplace(key, static_cast<int>(graph_.nodes.size()));
        if (isNew) {
            if (graph_.nodes.size() == limits::NODES) {
                ARGUMENTS.refuse(format("the formula has more than %d nodes", limits::NODES));
            }
            addReach(node);
            const Op op = node.action.op;
            node.readsStatistic =
                op == Op::STATISTIC ||
                (op == Op::COMPOSITE && action.composite->kind == Composite::STATISTIC) ||
                std::any_of(node.operands.begin(), node.operands.end(),
                            [&](int operand) { return graph_.nodes[operand].readsStatistic; });
            graph_.nodes.push_back(std::move(node));
        }
        return entry->second;
    }

    int kindOf(const Builtin::Call& call) {
        std::vector<int64> constants{call.matrix.cols};
        std::transform(call.numbers.begin(), call.numbers.end(), std::back_inserter(constants),
                       keyOf);
        if (!call.matrix.empty()) {
            std::transform(call.matrix.begin(), call.matrix.end(), std::back_inserter(constants),
                           keyOf);
        }
        const int next = static_cast<int>(filters_.size());
        return filters_.emplace(std::pair(call.name, std::move(constants)), next).first->second;
    }

    void addReach(const Graph::Node& node) {
        Size reach;
        for (const int operand : node.operands) {
            reach = larger(reach, reaches_[operand]);
        }
        const Builtin* filter = node.action.filter.get();
        reach += node.action.op == Op::FILTER && !filter->needsSizes()
                     ? filter->passes({CV_32F, CV_32F}).reach()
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
    std::map<std::pair<std::string, std::vector<int64>>, int> filters_;
};

void findSteering(Graph& graph) {
    std::vector<bool> steers(graph.nodes.size());
    for (size_t number = steers.size(); number-- > 0;) {
        const Graph::Node& node = graph.nodes[number];
        if (steers[number] && node.action.op == Op::PARAMETER) {
            graph.steeringParameters.push_back(node.action.index);
        }
        graph.sizesSteer |= steers[number] && isMeasure(node.action.op);
        if (steers[number] || node.action.op == Op::LATE) {
            for (const int argument : steers[number] ? node.arguments() : node.consulted) {
                steers[argument] = true;
            }
        }
    }
}

}  // namespace

Graph Graph::of(const std::vector<Expr>& results, const std::vector<Expr>& declared) {
    if (results.empty() || results.size() > limits::RESULTS) {
        ARGUMENTS.refuse(
            format("there are %zu results; pass 1 to %d", results.size(), limits::RESULTS));
    }
    Flattener flattener;
    for (const Expr& parameter : declared) {
        flattener.declare(ExprNode::of(parameter).action);
    }
    for (const Expr& result : results) {
        flattener.addResult(result);
    }
    Graph graph = flattener.take();
    findSteering(graph);
    return graph;
}

Graph Graph::rebuilt(const std::function<Expr(const Node&, std::vector<Expr>)>& replace) const {
    std::vector<Expr> formulas;
    const auto formulasOf = [&](const std::vector<int>& numbers) {
        std::vector<Expr> listed;
        listed.reserve(numbers.size());
        for (const int number : numbers) {
            listed.push_back(formulas[number]);
        }
        return listed;
    };
    for (const Node& node : nodes) {
        formulas.push_back(replace(node, formulasOf(node.arguments())));
    }
    std::vector<Expr> declared;
    declared.reserve(parameters.size());
    for (const Parameter& parameter : parameters) {
        declared.push_back(Expr::param(parameter.name, parameter.value));
    }
    Graph graph = of(formulasOf(results), declared);
    graph.inputs = inputs;
    graph.measuresSize |= measuresSize;
    return graph;
}

Graph Graph::settled(const std::vector<Size>& inputSizes, const std::vector<double>& values) const {
    // A setting may read the size of what an earlier late call gave, so settings are worked out as
    // the graph grows.
    Flattener settings;
    WeightCount weights;
    Sizes known;
    for (const Parameter& parameter : parameters) {
        settings.declare({Op::PARAMETER, parameter.value, 0, {}, parameter.name});
    }
    return rebuilt([&](const Node& node, std::vector<Expr> arguments) {
        if (node.action.op != Op::LATE) {
            return ExprNode::make(node.action, std::move(arguments));
        }
        std::vector<int> numbers;
        for (size_t i = node.operands.size(); i < arguments.size(); ++i) {
            numbers.push_back(settings.add(arguments[i]));
        }
        settings.graph().sizeNewNodes(inputSizes, values, known);
        const Expr made = refusingAt(node.action, [&] {
            return node.action.late->make(arguments, known.valuesOf(numbers), weights);
        });
        return placed(made, node.action.position, true);
    });
}

void refuseAt(const Action& action, const std::string& problem) {
    ARGUMENTS.refuse((action.position.line > 0 ? action.position.describe() + ": " : "") + problem);
}

void Graph::refuse(const Node& node, const std::string& problem) const {
    refuseAt(node.action, describe(node) + " " + problem);
}

}  // namespace cv::oclfilters
