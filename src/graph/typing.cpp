// Gives each node of a graph its channels and depth.

#include <algorithm>

#include "graph/composite.hpp"
#include "graph/graph.hpp"

namespace cv::oclfilters {
namespace {

using Node = Graph::Node;

int channelsOf(const Graph& graph, const Node& node) {
    if (node.action.op == Op::STATISTIC) {
        return node.action.index;
    }
    int channels = node.action.op == Op::MERGE ? 0 : 1;
    for (const int operand : node.operands) {
        const int own = graph.nodes[operand].channels;
        if (node.action.op == Op::CHANNEL && node.action.index >= own) {
            graph.refuse(
                node, format("takes channel %d of %d; they count from 0", node.action.index, own));
        }
        if (node.action.op == Op::MERGE) {
            channels += own;
        } else if (node.action.op != Op::CHANNEL && own != 1) {
            if (channels != 1 && channels != own) {
                graph.refuse(
                    node, format("combines %d channels with %d; use equal counts, or one channel",
                                 channels, own));
            }
            channels = own;
        }
    }
    if (channels > CV_CN_MAX) {
        graph.refuse(node, format("has %d channels; the limit is %d", channels, CV_CN_MAX));
    }
    return channels;
}

Builtin::Output outputOf(const Graph& graph, const Node& filter) {
    return filter.action.filter->output(graph.nodes[filter.operands[0]].storedDepth);
}

/// Nodes that only move values about can be stored as narrowly as their operands.
int storedDepthOf(const Graph& graph, const Node& node) {
    const Op op = node.action.op;
    if (op == Op::LOOK_UP) {
        return graph.nodes[node.operands.back()].storedDepth;
    }
    const bool movesValues =
        op == Op::AT || op == Op::CHANNEL || op == Op::MERGE ||
        (op == Op::FILTER && outputOf(graph, node) == Builtin::Output::SOURCE_VALUES);
    if (!movesValues) {
        return node.depth;
    }
    const int first = graph.nodes[node.operands[0]].storedDepth;
    const bool alike = op == Op::FILTER ||
                       std::all_of(node.operands.begin(), node.operands.end(), [&](int operand) {
                           return graph.nodes[operand].storedDepth == first;
                       });
    return alike ? first : CV_32F;
}

/// Whether a filter's own output should be the rounding to `depth`.
bool roundsItself(const Graph& graph, const Node& node, int depth, bool isShared) {
    if (node.action.op != Op::FILTER || node.depth != CV_32F || depth >= CV_32F ||
        node.action.filter->ownType()) {
        return false;
    }
    // A pass of its own would need its argument as an image.
    if (graph.nodes[node.operands[0]].fitsAnySize) {
        return false;
    }
    switch (outputOf(graph, node)) {
    case Builtin::Output::ROUNDED_FLOATS:
        // The bytes are the same either way, so a filter with several readers keeps its floats, and
        // runs once for them all.
        return !isShared;
    case Builtin::Output::ANY_DEPTH:
        return true;
    case Builtin::Output::OWN_DEPTH_OR_FLOAT:
        return depth == graph.nodes[node.operands[0]].depth;
    default:
        return depth == node.storedDepth;
    }
}

/// The node that holds `operand` rounded to `depth`.
Node rounded(const Graph& graph, int operand, int depth, const std::vector<int>& readers) {
    Node node = graph.nodes[operand];
    if (!roundsItself(graph, node, depth, readers[operand] > 1)) {
        node.action = {Op::TO_DEPTH, 0, depth};
        node.operands = {operand};
        node.consulted = {};
    }
    node.depth = node.storedDepth = depth;
    return node;
}

/// Marks the nodes whose pixels a result needs, and counts what reads each.
std::vector<int> markComputed(Graph& graph) {
    std::vector<int> readers(graph.nodes.size());
    for (const int result : graph.results) {
        ++readers[result];
    }
    for (int number = static_cast<int>(readers.size()) - 1; number >= 0; --number) {
        Node& node = graph.nodes[number];
        node.isComputed = readers[number] > 0;
        for (const int operand : node.operands) {
            readers[operand] += node.isComputed ? 1 : 0;
        }
    }
    return readers;
}

void numberMeasures(Graph& graph) {
    for (int number = 0; number < static_cast<int>(graph.nodes.size()); ++number) {
        if (Node& node = graph.nodes[number]; node.isComputed && isMeasure(node.action.op)) {
            node.action.index = static_cast<int>(graph.parameters.size() + graph.measures.size());
            graph.measures.push_back(number);
            if (node.action.index == limits::PARAMETERS) {
                graph.refuse(node,
                             format("passes the limit of %d parameters and sizes in arithmetic",
                                    limits::PARAMETERS));
            }
        }
    }
}

std::vector<int> typesOf(const Graph& graph, std::vector<int> nodes) {
    for (int& node : nodes) {
        node = graph.nodes[node].storedType();
    }
    return nodes;
}

/// The formula of a composite, for operands that stand for its arguments.
Expr rewritten(const Graph& graph, const Node& node, const std::vector<Expr>& operands) {
    return refusingAt(node.action, [&] {
        return node.action.composite->rewrite(operands, typesOf(graph, node.arguments()));
    });
}

/// Finds a composite's type by writing it out for plain inputs. Returns how many nodes that takes.
size_t typeComposite(const Graph& graph, Node& node) {
    if (node.action.composite->kind == Composite::BY_CHANNEL) {
        std::ignore = channelsOf(graph, node);
    }
    const std::vector<int> types = typesOf(graph, node.arguments());
    std::vector<Expr> operands(types.size(), Expr::param("scalar", 1));
    for (size_t i = 0; i + node.action.composite->scalars.size() < operands.size(); ++i) {
        operands[i] = Expr::input(static_cast<int>(i));
    }
    const Graph own = Graph::of({rewritten(graph, node, operands)});
    const Graph typed = own.typed(types, -1);
    const Node& result = typed.nodes[typed.results.front()];
    node.channels = result.channels;
    node.depth = node.storedDepth = result.depth;
    return own.nodes.size();
}

void typeFilter(const Graph& graph, Node& node) {
    const Builtin& filter = *node.action.filter;
    refusingAt(node.action, [&] { filter.check(typesOf(graph, node.operands)); });
    if (const std::optional<int> type = filter.ownType()) {
        node.channels = CV_MAT_CN(*type);
        node.depth = node.storedDepth = CV_MAT_DEPTH(*type);
    } else {
        node.channels = filter.channels(graph.nodes[node.operands[0]].channels);
        node.storedDepth = storedDepthOf(graph, node);
    }
}

/// The same graph with its composites written out. `typed` has their arguments' types.
Graph writtenOut(const Graph& graph, const Graph& typed) {
    return graph.rebuilt([&](const Node& node, std::vector<Expr> operands) {
        const Action& action = node.action;
        // Rounding what a composite has rounded would cost a pass.
        const bool isNeedless = action.op == Op::TO_DEPTH && action.index != CV_32F &&
                                graph.nodes[node.operands[0]].action.op == Op::COMPOSITE &&
                                typed.nodes[node.operands[0]].depth == action.index;
        return action.op == Op::COMPOSITE ? rewritten(typed, node, operands)
               : isNeedless               ? operands[0]
                                          : ExprNode::make(action, std::move(operands));
    });
}

}  // namespace

Graph Graph::typed(const std::vector<int>& inputTypes, int resultDepth) const {
    Graph graph = *this;
    const std::vector<int> readers = markComputed(graph);
    int channels = 0;
    size_t writtenNodes = 0;
    for (Node& node : graph.nodes) {
        if (node.action.op == Op::INPUT) {
            const int type = inputTypes[node.action.index];
            node.channels = CV_MAT_CN(type);
            node.depth = node.storedDepth = CV_MAT_DEPTH(type);
        } else if (node.action.op == Op::TO_DEPTH) {
            const bool fitsAnySize = node.fitsAnySize;
            node = rounded(graph, node.operands[0], node.action.index, readers);
            node.fitsAnySize = fitsAnySize;
        } else if (node.action.op == Op::COMPOSITE) {
            writtenNodes += typeComposite(graph, node);
            // Some of those nodes will turn out to be shared, so this check only bounds the work.
            if (writtenNodes > 4 * size_t{limits::NODES}) {
                graph.refuse(
                    node, format("passes the limit of %d nodes, once written out", limits::NODES));
            }
        } else if (node.action.op == Op::FILTER) {
            typeFilter(graph, node);
        } else {
            node.channels = channelsOf(graph, node);
            node.storedDepth = storedDepthOf(graph, node);
        }
        channels += node.channels;
        if (channels > limits::NODE_CHANNELS) {
            graph.refuse(node, format("passes the limit of %d channels over all nodes",
                                      limits::NODE_CHANNELS));
        }
    }
    if (writtenNodes > 0) {
        return writtenOut(*this, graph).typed(inputTypes, resultDepth);
    }
    for (int& result : graph.results) {
        const Node& node = graph.nodes[result];
        const int depth = resultDepth >= 0                ? resultDepth
                          : node.action.op == Op::TO_HALF ? CV_16F
                                                          : node.depth;
        // An input is copied by a rounding that changes nothing.
        if (node.storedDepth != depth || node.action.op == Op::INPUT) {
            graph.nodes.push_back(rounded(graph, result, depth, readers));
            result = static_cast<int>(graph.nodes.size()) - 1;
        }
    }
    markComputed(graph);
    numberMeasures(graph);
    return graph;
}

}  // namespace cv::oclfilters
