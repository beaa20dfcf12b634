#include "pipeline/plan/plan.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "filters/statistics/joined_rows.hpp"
#include "graph/builtin.hpp"
#include "pipeline/ocl/window.hpp"
#include "pipeline/plan/blended.hpp"
#include "pipeline/plan/lowering.hpp"

namespace cv::oclfilters {
namespace {

/// From the fastest to one that needs no planes at all. On an H100 at 8K, a chain of 3x3 crosses
/// takes this many microseconds, fused against stored: of four 237 and 353, of six 795 and 569.
constexpr std::array<Fusion, 3> FUSIONS{{{16, 8, 4}, {4, 0, 1}, {0, 0, 0}}};

}  // namespace

Plan::Plan(const Graph& graph, const std::vector<int>& inputTypes, int resultDepth)
    : graph_(graph.typed(inputTypes, resultDepth)) {
    for (const Fusion& fusion : FUSIONS) {
        if (tryFusion(fusion)) {
            break;
        }
    }
    for (int pass = static_cast<int>(passes_.size()) - 1; pass >= 0; --pass) {
        if (!passes_[pass].formula && passes_[pass].filter.passes.size() == 1) {
            blendIntoReader(pass);
        }
    }
}

bool Plan::tryFusion(const Fusion& fusion) {
    passes_.clear();
    const std::vector<bool> stored = storedNodes(graph_, fusion);
    for (int number = 0; number < static_cast<int>(stored.size()); ++number) {
        const Graph::Node& node = graph_.nodes[number];
        if (!stored[number] || node.action.op == Op::INPUT) {
            continue;
        }
        // A neighbourhood with nothing to fuse with is as fast in its own kernel, and builds less.
        if (node.action.op == Op::FILTER && stored[node.operands[0]] &&
            fusedReach(node) != Size()) {
            Pass& pass = passes_.emplace_back(Pass{number, node.operands});
            if (!needsSizes(pass)) {
                pass.filter = node.action.filter->passes(
                    {graph_.nodes[node.operands[0]].depth, node.storedType()});
            }
            continue;
        }

        Lowered lowered = lower(graph_, stored, number, fusion.planeReach);
        if (lowered.formula.planes() > 0 && !Window::fitsEveryDevice(lowered.formula)) {
            return false;
        }
        std::vector<int> sources =
            lowered.sourceNodes.empty() ? std::vector{FIRST_INPUT} : lowered.sourceNodes;
        sources.insert(sources.end(), lowered.tableNodes.begin(), lowered.tableNodes.end());
        sources.insert(sources.end(), lowered.statisticNodes.begin(), lowered.statisticNodes.end());
        passes_.push_back({number,
                           std::move(sources),
                           {},
                           std::make_shared<FusedProgram>(std::move(lowered.formula))});
    }
    return true;
}

void Plan::blendIntoReader(int filterPass) {
    const Pass& first = passes_[filterPass];
    const auto isIn = [&](const std::vector<int>& nodes) {
        return std::find(nodes.begin(), nodes.end(), first.node) != nodes.end();
    };
    const auto reads = [&](const Pass& pass) { return isIn(pass.sources); };
    if (isIn(graph_.results) || std::count_if(passes_.begin(), passes_.end(), reads) != 1) {
        return;
    }
    Pass& reader = *std::find_if(passes_.begin(), passes_.end(), reads);
    const int filtered = reader.sources.front() == first.node ? 0 : 1;
    if (!reader.formula || !reader.filter.passes.empty() ||
        !Blended::fits(*first.filter.passes.front().operation, *reader.formula, filtered)) {
        return;
    }
    reader = {reader.node,
              {first.sources.front(), reader.sources[1 - filtered]},
              first.filter,
              std::make_shared<FusedProgram>(reader.formula->asBlend(filtered)),
              filtered};
    passes_.erase(passes_.begin() + filterPass);
}

bool Plan::needsSizes(const Pass& pass) const {
    const auto& filter = graph_.nodes[pass.node].action.filter;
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
                            const Parameters& parameters) const {
    if (needsSizes(pass)) {
        const Graph::Node& node = graph_.nodes[pass.node];
        const int argument = node.operands[0];
        return node.action.filter->passes(
            {graph_.nodes[argument].depth, node.storedType(), graph_.nodes[argument].storedType(),
             known.sizes[argument], known.sizes[pass.node], known.valuesOf(node.consulted)});
    }
    if (!pass.formula) {
        return pass.filter;
    }
    if (pass.filter.passes.empty()) {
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
    return Sequence::of(std::make_shared<Blended>(pass.filter.passes.front().operation,
                                                  pass.formula, pass.filtered, parameters),
                        2);
}

Sequence Plan::sequence(const std::vector<Size>& inputSizes, std::vector<double> parameters) const {
    // Most calls have one size throughout, and a graph may have thousands of nodes.
    const bool hasOneSize =
        !graph_.needsSizes() &&
        std::equal(inputSizes.begin() + 1, inputSizes.end(), inputSizes.begin());
    const Graph::Sizes known = hasOneSize ? Graph::Sizes() : graph_.sized(inputSizes, parameters);
    for (const int measure : graph_.measures) {
        parameters.push_back(known.values[measure]);
    }
    const auto shared = std::make_shared<const std::vector<double>>(std::move(parameters));

    Sequence sequence{graph_.inputs};
    std::vector<int> images(graph_.nodes.size());
    for (const Pass& pass : passes_) {
        std::vector<int> sources = pass.sources;
        for (int& source : sources) {
            const std::optional<int> input = inputOf(source);
            source = input ? *input : images[source];
        }
        images[pass.node] = sequence.add(operationsOf(pass, known, shared), sources);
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

std::string Plan::describe() const {
    std::string text;
    std::string kernels;
    std::map<int, size_t> passOf;
    const Graph::Sizes noSizes{std::vector<Size>(graph_.nodes.size()), {}};
    for (const Pass& pass : passes_) {
        const size_t number = passOf[pass.node] = passOf.size() + 1;
        const Graph::Node& node = graph_.nodes[pass.node];
        const char* kind = !pass.formula                ? "built-in"
                           : pass.filter.passes.empty() ? "generated"
                                                        : "built-in, with a generated end";
        text += format("pass %zu (%s): %s\n    reads", number, kind, graph_.describe(node).c_str());
        for (const int source : pass.sources) {
            const std::optional<int> input = inputOf(source);
            text += input ? format(" input %d,", *input) : format(" pass %zu,", passOf.at(source));
        }
        if (needsSizes(pass)) {
            text += node.action.filter->scope() == Builtin::Scope::NEW_SIZE ? " changes size,"
                                                                            : " as a whole,";
        } else {
            const Size reach = operationsOf(pass, noSizes, nullptr).reach();
            text += format(" reach %dx%d,", reach.width, reach.height);
        }
        text += " gives " + typeToString(node.storedType());
        for (size_t i = 0; i < graph_.results.size(); ++i) {
            text += graph_.results.size() > 1 && graph_.results[i] == pass.node
                        ? format(" as result %zu", i)
                        : "";
        }
        text += '\n';
        if (pass.formula) {
            kernels += format("\n// Pass %zu\n", number) + pass.formula->kernel;
        }
    }
    return text + kernels;
}

}  // namespace cv::oclfilters
