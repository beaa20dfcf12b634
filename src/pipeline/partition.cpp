#include "pipeline/partition.hpp"

#include <algorithm>
#include <set>

#include "core/geometry.hpp"
#include "pipeline/builtin.hpp"
#include "pipeline/window.hpp"

namespace cv::oclfilters {
namespace {

/// What a pass takes on to compute a node from stored ones.
struct Cone {
    Size reach;
    int nesting = 0;
    std::set<int> sources;

    void join(const Cone& other) {
        reach = larger(reach, other.reach);
        nesting = std::max(nesting, other.nesting);
        sources.insert(other.sources.begin(), other.sources.end());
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
        stored_.back() = true;
        // Storing a node adds a source to the cones that were found through it before.
        for (std::vector<bool> before; before != stored_;) {
            before = stored_;
            for (size_t node = 0; node < stored_.size(); ++node) {
                visit(static_cast<int>(node));
            }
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
        const std::optional<Size> window = fusedReach(graph_, node);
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
    }

    const Graph& graph_;
    Fusion fusion_;
    std::vector<bool> stored_;
    std::vector<Cone> cones_;
};

}  // namespace

std::optional<Size> fusedReach(const Graph& graph, const Graph::Node& node) {
    switch (node.action.op) {
    case Op::INPUT:
        return std::nullopt;
    case Op::FILTER:
        return node.action.filter->inlineReach(graph.nodes[node.operands[0]].depth, node.depth);
    default:
        return reachOf(node.action.offset);
    }
}

std::vector<bool> storedNodes(const Graph& graph, const Fusion& fusion) {
    return Partition(graph, fusion).settle();
}

}  // namespace cv::oclfilters
