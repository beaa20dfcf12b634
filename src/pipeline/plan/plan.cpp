#include "pipeline/plan/plan.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "filters/statistics/joined_rows.hpp"
#include "graph/builtin.hpp"
#include "pipeline/ocl/window.hpp"
#include "pipeline/plan/joined.hpp"
#include "pipeline/plan/lowering.hpp"

namespace cv::oclfilters {
namespace {

/// These run from the fastest to one that needs no planes at all. On an H100 at 8K, a chain of four
/// 3x3 crosses takes 237 us fused and 353 us stored. A chain of six takes 795 and 569.
constexpr std::array<Fusion, 3> DEVICE_FUSIONS{{{16, 8, 4}, {4, 0, 1}, {0, 0, 0}}};
/// The CPU keeps rolling rows of its planes, so it repeats no work however deep they nest.
constexpr std::array<Fusion, 3> CPU_FUSIONS{{{32, 32, 16, true}, {4, 0, 1, true}, {0, 0, 0, true}}};

bool hasRoomFor(const Formula& formula, Backend backend) {
    // With this many rows, the planes of one thread take a megabyte.
    constexpr int MAX_PLANE_ROWS = 256;
    return formula.planes() == 0 ||
           (backend == BACKEND_CPU
                ? formula.planes() * (2 * formula.stages.front().margin.height + 1) <=
                      MAX_PLANE_ROWS
                : Window::fitsEveryDevice(formula));
}

}  // namespace

Plan::Plan(const Graph& graph, const std::vector<int>& inputTypes, int resultDepth, Backend backend)
    : graph_(graph.typed(inputTypes, resultDepth)), backend_(backend) {
    const auto& ladder = backend == BACKEND_CPU ? CPU_FUSIONS : DEVICE_FUSIONS;
    std::vector<size_t> steps(graph_.nodes.size());
    std::vector<Fusion> fusions(steps.size(), ladder.front());
    // Only the nodes of a pass that is too large move to the next limits, so the others stay fused.
    for (std::vector<int> crowded; !(crowded = tryFusions(fusions)).empty();) {
        for (const int node : crowded) {
            steps[node] = std::min(steps[node] + 1, ladder.size() - 1);
            fusions[node] = ladder[steps[node]];
        }
    }
}

std::vector<int> Plan::tryFusions(const std::vector<Fusion>& fusions) {
    passes_.clear();
    std::vector<int> crowded;
    const Partition partition = Partition::of(graph_, fusions);
    for (const std::vector<int>& outputs : partition.passes) {
        const Graph::Node& node = graph_.nodes[outputs.front()];
        // A neighbourhood with nothing to fuse with is as fast in its own kernel, and needs fewer
        // programs.
        if (node.action.op == Op::FILTER && partition.stored[node.operands[0]] &&
            fusedReach(node) != Size()) {
            Pass& pass = passes_.emplace_back(Pass{outputs, node.operands});
            if (!needsSizes(pass)) {
                pass.filter = node.action.filter->passes(
                    {graph_.nodes[node.operands[0]].depth, node.storedType()});
            }
            continue;
        }

        Lowered lowered = lower(graph_, partition, fusions, outputs);
        if (!hasRoomFor(lowered.formula, backend_)) {
            crowded.insert(crowded.end(), lowered.computedNodes.begin(),
                           lowered.computedNodes.end());
            continue;
        }
        std::vector<int> sources =
            lowered.sourceNodes.empty() ? std::vector{FIRST_INPUT} : lowered.sourceNodes;
        sources.insert(sources.end(), lowered.tableNodes.begin(), lowered.tableNodes.end());
        sources.insert(sources.end(), lowered.statisticNodes.begin(), lowered.statisticNodes.end());
        passes_.push_back({outputs,
                           std::move(sources),
                           {},
                           std::make_shared<FusedProgram>(std::move(lowered.formula), backend_)});
    }
    return crowded;
}

bool Plan::needsSizes(const Pass& pass) const {
    const auto& filter = graph_.nodes[pass.nodes.front()].action.filter;
    return filter && filter->needsSizes();
}

std::optional<int> Plan::inputOf(int source) const {
    if (source == FIRST_INPUT) {
        return 0;
    }
    const Action& action = graph_.nodes[source].action;
    return action.op == Op::INPUT ? std::optional(action.index) : std::nullopt;
}

Sequence Plan::operationsOf(const Pass& pass, const Graph::Sizes& known,
                            const std::vector<double>& parameters) const {
    if (needsSizes(pass)) {
        const Graph::Node& node = graph_.nodes[pass.nodes.front()];
        const int argument = node.operands[0];
        return node.action.filter->passes({graph_.nodes[argument].depth, node.storedType(),
                                           graph_.nodes[argument].storedType(),
                                           known.sizes[argument], known.sizes[pass.nodes.front()],
                                           known.valuesOf(node.consulted)});
    }
    if (!pass.formula) {
        return pass.filter;
    }
    Sequence passes{static_cast<int>(pass.sources.size())};
    std::vector<int> sources(pass.sources.size());
    std::iota(sources.begin(), sources.end(), 0);
    if (const int rows = pass.formula->formula.statisticRows; rows > 1) {
        int numbers = 0;
        for (auto row = pass.sources.end() - rows; row != pass.sources.end(); ++row) {
            numbers += known.sizes[*row].width;
        }
        const int joined = passes.add(std::make_shared<JoinedRows>(numbers),
                                      {sources.end() - rows, sources.end()});
        sources.resize(sources.size() - rows);
        sources.push_back(joined);
    }
    passes.add(std::make_shared<Fused>(pass.formula, parameters), std::move(sources));
    return passes;
}

Sequence Plan::sequence(const std::vector<Size>& inputSizes, std::vector<double> parameters) const {
    std::vector<int> images;
    Sequence operations = apart(inputSizes, std::move(parameters), images);
    return backend_ == BACKEND_CPU ? std::move(operations)
                                   : withJoinings(std::move(operations), inputSizes);
}

Sequence Plan::apart(const std::vector<Size>& inputSizes, std::vector<double> parameters,
                     std::vector<int>& images) const {
    // Most calls have one size throughout, and a graph may have thousands of nodes.
    const bool hasOneSize =
        !graph_.needsSizes() &&
        std::equal(inputSizes.begin() + 1, inputSizes.end(), inputSizes.begin());
    const Graph::Sizes known = hasOneSize ? Graph::Sizes() : graph_.sized(inputSizes, parameters);
    for (const int measure : graph_.measures) {
        parameters.push_back(known.values[measure]);
    }

    Sequence sequence{graph_.inputs};
    images.resize(graph_.nodes.size());
    for (const Pass& pass : passes_) {
        std::vector<int> sources = pass.sources;
        for (int& source : sources) {
            const std::optional<int> input = inputOf(source);
            source = input ? *input : images[source];
        }
        int image = sequence.add(operationsOf(pass, known, parameters), sources);
        for (auto node = pass.nodes.rbegin(); node != pass.nodes.rend(); ++node) {
            images[*node] = image--;
        }
    }
    for (const int result : graph_.results) {
        sequence.results.push_back(images[result]);
    }
    return sequence;
}

bool Plan::uses(Op op) const {
    return std::any_of(passes_.begin(), passes_.end(), [&](const Pass& pass) {
        return pass.formula && pass.formula->formula.uses(op);
    });
}

}  // namespace cv::oclfilters
