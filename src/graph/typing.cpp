// Gives each node of a graph its channels and depth.

#include <algorithm>

#include "graph/builtin.hpp"
#include "graph/graph.hpp"

namespace cv::oclfilters {
namespace {

using Node = Graph::Node;

int channelsOf(const Graph& graph, const Node& node) {
    int channels = node.action.op == Op::MERGE ? 0 : 1;
    for (const int operand : node.operands) {
        const int own = graph.nodes[operand].channels;
        if (node.action.op == Op::FILTER) {
            return node.action.filter->channels(own);
        }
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

/// Nodes that only move values about can be stored as narrowly as their operands.
int storedDepthOf(const Graph& graph, const Node& node) {
    const Op op = node.action.op;
    const bool movesValues =
        op == Op::AT || op == Op::CHANNEL || op == Op::MERGE ||
        (op == Op::FILTER && node.action.filter->output() == Builtin::Output::SOURCE_VALUES);
    if (!movesValues) {
        return node.depth;
    }
    const int first = graph.nodes[node.operands[0]].storedDepth;
    const bool alike = std::all_of(node.operands.begin(), node.operands.end(), [&](int operand) {
        return graph.nodes[operand].storedDepth == first;
    });
    return alike ? first : CV_32F;
}

/// Whether a filter's own output can be the rounding to `depth`.
bool roundsItself(const Graph& graph, const Node& node, int depth) {
    if (node.action.op != Op::FILTER || node.depth != CV_32F) {
        return false;
    }
    switch (node.action.filter->output()) {
    case Builtin::Output::ANY_DEPTH:
        return true;
    case Builtin::Output::OWN_DEPTH_OR_FLOAT:
        return depth == graph.nodes[node.operands[0]].depth;
    default:
        return depth == node.storedDepth;
    }
}

/// The node that holds `operand` rounded to `depth`.
Node rounded(const Graph& graph, int operand, int depth) {
    Node node = graph.nodes[operand];
    if (!roundsItself(graph, node, depth)) {
        node.action = {Op::TO_DEPTH, 0, depth};
        node.operands = {operand};
    }
    node.depth = node.storedDepth = depth;
    return node;
}

/// Drops the nodes that the output does not depend on: filters that a rounding has replaced.
void keepOnlyNeeded(Graph& graph) {
    const int output = static_cast<int>(graph.nodes.size()) - 1;
    std::vector<bool> needed(output + 1);
    needed[output] = true;
    for (int i = output; i >= 0; --i) {
        for (const int operand : graph.nodes[i].operands) {
            needed[operand] = needed[operand] || needed[i];
        }
    }
    std::vector<Node> kept;
    std::vector<int> numbers(needed.size());
    for (int i = 0; i <= output; ++i) {
        if (needed[i]) {
            numbers[i] = static_cast<int>(kept.size());
            for (int& operand : kept.emplace_back(std::move(graph.nodes[i])).operands) {
                operand = numbers[operand];
            }
        }
    }
    graph.nodes = std::move(kept);
}

}  // namespace

Graph Graph::typed(const std::vector<int>& inputTypes, int outputDepth) const {
    Graph graph = *this;
    int channels = 0;
    for (Node& node : graph.nodes) {
        if (node.action.op == Op::INPUT) {
            const int type = inputTypes[node.action.index];
            node.channels = CV_MAT_CN(type);
            node.depth = node.storedDepth = CV_MAT_DEPTH(type);
        } else if (node.action.op == Op::TO_DEPTH) {
            node = rounded(graph, node.operands[0], node.action.index);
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
    // An input is copied by a rounding that changes nothing.
    const Node& last = graph.nodes.back();
    if (last.storedDepth != outputDepth || last.action.op == Op::INPUT) {
        graph.nodes.push_back(rounded(graph, static_cast<int>(nodes.size()) - 1, outputDepth));
    }
    keepOnlyNeeded(graph);
    return graph;
}

}  // namespace cv::oclfilters
