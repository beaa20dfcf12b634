#include "pipeline/plan/lowering.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "graph/builtin.hpp"
#include "pipeline/plan/formula_builder.hpp"

namespace cv::oclfilters {
namespace {

/// The roots and the nodes that they are computed from, down to the pass's sources, in the graph's
/// order.
template <class IsSource>
std::set<int> nodesOfPass(const Graph& graph, const std::vector<int>& roots,
                          const IsSource& isSource) {
    std::set<int> nodes(roots.begin(), roots.end());
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (!isSource(*node)) {
            const std::vector<int> operands = graph.nodes[*node].pictures();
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

/// Numbers the Formula's tables and statistics as they are met.
class TableReader {
public:
    TableReader(const Graph& graph, Lowered& lowered) : graph_(graph), lowered_(lowered) {}

    Channels lower(const Graph::Node& node, const std::vector<const Channels*>& operands,
                   int channels, FormulaBuilder& builder) {
        const int table = node.operands.back();
        const int place = placeOf(node, table);
        Channels values;
        for (int channel = 0; channel < channels; ++channel) {
            if (node.action.op == Op::STATISTIC) {
                values.push_back(builder.add({Op::STATISTIC, {}, place + channel}));
                continue;
            }
            const Channels& x = *operands[0];
            values.push_back(builder.add({Op::LOOK_UP,
                                          {x[x.size() == 1 ? 0 : channel]},
                                          place,
                                          graph_.nodes[table].channels == 1 ? 0 : channel}));
        }
        return values;
    }

private:
    int placeOf(const Graph::Node& reader, int table) {
        const auto [known, isNew] = places_.emplace(std::pair(reader.action.op, table), 0);
        if (isNew && reader.action.op == Op::STATISTIC) {
            known->second = std::exchange(statistics_, statistics_ + reader.channels);
            lowered_.statisticNodes.push_back(table);
            ++lowered_.formula.statisticRows;
        } else if (isNew) {
            known->second = static_cast<int>(lowered_.tableNodes.size());
            lowered_.tableNodes.push_back(table);
            lowered_.formula.tableTypes.push_back(graph_.nodes[table].storedType());
        }
        return known->second;
    }

    const Graph& graph_;
    Lowered& lowered_;
    std::map<std::pair<Op, int>, int> places_;
    int statistics_ = 0;
};

}  // namespace

Lowered lower(const Graph& graph, const Partition& partition, const std::vector<Fusion>& fusions,
              const std::vector<int>& roots) {
    const auto isRoot = [&](int node) { return std::count(roots.begin(), roots.end(), node) > 0; };
    const auto isSource = [&](int node) { return partition.stored[node] && !isRoot(node); };
    const std::set<int> nodes = nodesOfPass(graph, roots, isSource);
    Lowered lowered;
    Formula& formula = lowered.formula;
    formula.isPerSample = std::all_of(nodes.begin(), nodes.end(), [&](int number) {
        const Graph::Node& node = graph.nodes[number];
        return (!partition.stored[number] ||
                node.channels == graph.nodes[roots.front()].channels) &&
               (isSource(number) || isPerSample(graph, node));
    });

    FormulaBuilder builder;
    Channels outputs;
    TableReader tables(graph, lowered);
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
        for (const int operand : node.pictures()) {
            operands.push_back(&values.at(operand));
        }
        builder.setPlaneReach(fusions[number].planeReach);
        lowered.computedNodes.push_back(number);
        own = readsTable(node.action.op) ? tables.lower(node, operands, channels, builder)
                                         : lowerNode(node, operands, channels, builder);
        // Storing a root rounds it, so the output takes the value from before the rounding that its
        // readers get.
        if (isRoot(number)) {
            outputs.insert(outputs.end(), own.begin(), own.end());
            formula.outputTypes.push_back(node.storedType());
        }
        if (node.depth < CV_32F) {
            for (int& value : own) {
                value = builder.add({Op::TO_DEPTH, {value}, node.depth});
            }
        }
    }
    builder.finish(outputs, formula);
    return lowered;
}

}  // namespace cv::oclfilters
