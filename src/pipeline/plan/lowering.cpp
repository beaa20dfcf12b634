#include "pipeline/plan/lowering.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "graph/builtin.hpp"
#include "pipeline/plan/formula_builder.hpp"

namespace cv::oclfilters {
namespace {

/// The root and what it is computed from, down to stored nodes, in the graph's order.
std::set<int> nodesOfPass(const Graph& graph, const std::vector<bool>& stored, int root) {
    std::set<int> nodes{root};
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (*node == root || !stored[*node]) {
            const std::vector<int>& operands = graph.nodes[*node].operands;
            nodes.insert(operands.begin(), operands.end());
        }
    }
    return nodes;
}

Channels lowerNode(const Graph::Node& node, const std::vector<const Channels*>& operands,
                   int channels, FormulaBuilder& builder) {
    const Action& action = node.action;
    Channels values;
    switch (action.op) {
    case Op::CHANNEL:
        return {(*operands[0])[action.index]};
    case Op::MERGE:
        for (const Channels* part : operands) {
            values.insert(values.end(), part->begin(), part->end());
        }
        return values;
    case Op::FILTER:
        return action.filter->expand(builder, *operands[0]);
    case Op::AT:
        for (const int channel : *operands[0]) {
            values.push_back(builder.at(channel, action.offset));
        }
        return values;
    case Op::TO_DEPTH:
        return *operands[0];
    default:
        for (int channel = 0; channel < channels; ++channel) {
            Instruction value{isMeasure(action.op) ? Op::PARAMETER : action.op, {}, action.index};
            value.number = action.op == Op::NUMBER ? static_cast<float>(action.number) : 0;
            for (const Channels* operand : operands) {
                value.operands.push_back((*operand)[operand->size() == 1 ? 0 : channel]);
            }
            values.push_back(builder.add(std::move(value)));
        }
        return values;
    }
}

}  // namespace

Lowered lower(const Graph& graph, const std::vector<bool>& stored, int root, int planeReach) {
    const std::set<int> nodes = nodesOfPass(graph, stored, root);
    const auto isSource = [&](int node) { return node != root && stored[node]; };
    Lowered lowered;
    Formula& formula = lowered.formula;
    formula.outputType = graph.nodes[root].storedType();
    formula.isPerSample = std::all_of(nodes.begin(), nodes.end(), [&](int number) {
        const Graph::Node& node = graph.nodes[number];
        const Op op = node.action.op;
        return isSource(number)
                   ? node.channels == graph.nodes[root].channels
                   : isArithmetic(op) || op == Op::NUMBER || op == Op::PARAMETER || isMeasure(op);
    });

    FormulaBuilder builder(planeReach);
    std::map<int, Channels> values;
    for (const int number : nodes) {
        const Graph::Node& node = graph.nodes[number];
        const int channels = formula.isPerSample ? 1 : node.channels;
        Channels& own = values[number];
        if (isSource(number)) {
            const auto source = static_cast<int>(formula.sources.size());
            for (int channel = 0; channel < channels; ++channel) {
                own.push_back(builder.add({Op::INPUT, {}, source, channel}));
            }
            formula.sources.push_back({node.storedType(), {}});
            lowered.sourceNodes.push_back(number);
            continue;
        }
        std::vector<const Channels*> operands;
        for (const int operand : node.operands) {
            operands.push_back(&values.at(operand));
        }
        own = lowerNode(node, operands, channels, builder);
        // Storing the root rounds it.
        if (node.depth != CV_32F && number != root) {
            for (int& value : own) {
                value = builder.add({Op::TO_DEPTH, {value}, node.depth});
            }
        }
    }
    builder.finish(values.at(root), formula);
    return lowered;
}

}  // namespace cv::oclfilters
