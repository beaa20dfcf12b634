#include "pipeline/plan/partition.hpp"

#include <algorithm>
#include <set>

#include "core/geometry.hpp"
#include "graph/builtin.hpp"
#include "pipeline/ocl/window.hpp"

namespace cv::oclfilters {
namespace {

/// Several passes may each compute this many nodes for themselves. With no limit, the code would
/// grow with the square of the graph.
constexpr int MAX_REPEATED_NODES = 32;

/// What a pass takes on to compute a node from stored ones.
struct Cone {
    Size reach;
    int nesting = 0;
    std::set<int> sources;
    int nodes = 0;  ///< Counts a shared node for each reader, and stops past the limit.

    void join(const Cone& other) {
        reach = larger(reach, other.reach);
        nesting = std::max(nesting, other.nesting);
        sources.insert(other.sources.begin(), other.sources.end());
        nodes = std::min(nodes + other.nodes, MAX_REPEATED_NODES);
    }
};

int longerSide(Size size) {
    return std::max(size.width, size.height);
}

class Partition {
public:
    Partition(const Graph& graph, const Fusion& fusion)
        : graph_(graph), fusion_(fusion), stored_(graph.nodes.size()), cones_(stored_.size()) {}

    std::vector<bool> settle() {
        for (const int result : graph_.results) {
            stored_[result] = true;
        }
        // Storing a node adds a source to the cones that were found through it before.
        for (std::vector<bool> before; before != stored_;) {
            before = stored_;
            for (size_t node = 0; node < stored_.size(); ++node) {
                if (graph_.nodes[node].isComputed) {
                    visit(static_cast<int>(node));
                }
            }
            storeCostlySharedNodes();
        }
        return stored_;
    }

private:
    [[nodiscard]] Cone coneOf(int node) const {
        return stored_[node] ? Cone{{}, 0, {node}} : cones_[node];
    }

    [[nodiscard]] Cone coneOfAll(const std::vector<int>& nodes) const {
        Cone cone;
        for (const int node : nodes) {
            cone.join(coneOf(node));
        }
        return cone;
    }

    [[nodiscard]] bool canNest(const Cone& inner, Size window) const {
        return longerSide(window) <= fusion_.planeReach &&
               (inner.nesting == 0 || (inner.nesting < fusion_.nesting &&
                                       longerSide(inner.reach + window) <= fusion_.nestedReach));
    }

    void visit(int number) {
        const Graph::Node& node = graph_.nodes[number];
        if (readsTable(node.action.op)) {
            stored_[node.operands.back()] = true;
        }
        // However many statistics a pass reads, they reach it as one row.
        if (node.action.op == Op::STATISTIC) {
            return;
        }
        const std::optional<Size> window = fusedReach(node);
        if (!window) {
            stored_[number] = true;
        }
        const bool isNeighbourhood = window != Size();
        for (const int operand : node.operands) {
            if (!window || (isNeighbourhood && !canNest(coneOf(operand), *window))) {
                stored_[operand] = true;
            }
        }
        for (const int operand : node.operands) {
            if (coneOfAll(node.operands).sources.size() <= Window::MAX_SOURCES) {
                break;
            }
            stored_[operand] = stored_[operand] || cones_[operand].sources.size() > 1;
        }
        cones_[number] = coneOfAll(node.operands);
        cones_[number].reach += window.value_or(Size());
        cones_[number].nesting += isNeighbourhood ? 1 : 0;
        ++cones_[number].nodes;
    }

    void storeCostlySharedNodes() {
        constexpr int NO_PASS = -1;
        constexpr int SEVERAL = -2;
        std::vector<int> passes(stored_.size(), NO_PASS);
        for (int node = static_cast<int>(stored_.size()) - 1; node >= 0; --node) {
            if (!graph_.nodes[node].isComputed) {
                continue;
            }
            if (passes[node] == SEVERAL && cones_[node].nodes > MAX_REPEATED_NODES &&
                !graph_.nodes[node].fitsAnySize) {
                stored_[node] = true;
            }
            const int pass = stored_[node] ? node : passes[node];
            for (const int operand : graph_.nodes[node].operands) {
                passes[operand] =
                    passes[operand] == NO_PASS || passes[operand] == pass ? pass : SEVERAL;
            }
        }
    }

    const Graph& graph_;
    Fusion fusion_;
    std::vector<bool> stored_;
    std::vector<Cone> cones_;
};

}  // namespace

std::optional<Size> fusedReach(const Graph::Node& node) {
    switch (node.action.op) {
    case Op::INPUT:
        return std::nullopt;
    case Op::FILTER:
        return node.action.filter->inlineReach(node.depth);
    default:
        return reachOf(node.action.offset);
    }
}

std::vector<bool> storedNodes(const Graph& graph, const Fusion& fusion) {
    return Partition(graph, fusion).settle();
}

}  // namespace cv::oclfilters
