#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/sequence.hpp"
#include "graph/graph.hpp"
#include "pipeline/plan/fused.hpp"
#include "pipeline/plan/partition.hpp"

namespace cv::oclfilters {

/// The passes that compute a graph for one set of input types, whatever the sizes.
class Plan {
public:
    /// The arguments are those of Graph::typed.
    Plan(const Graph& graph, const std::vector<int>& inputTypes, int resultDepth);

    /// The operations for one call. Refuses sizes that the graph does not take.
    [[nodiscard]] Sequence sequence(const std::vector<Size>& inputSizes,
                                    std::vector<double> parameters) const;

    [[nodiscard]] int resultType(int result) const {
        return graph_.nodes[graph_.results[result]].storedType();
    }
    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] bool uses(Op op) const;
    [[nodiscard]] std::string describe() const;

private:
    /// A built-in filter, a formula, or the two blended.
    struct Pass {
        int node;                  ///< What it computes.
        std::vector<int> sources;  ///< Stored nodes, or FIRST_INPUT.
        Sequence filter{};         ///< Empty until the sizes are known, for one that needs them.
        std::shared_ptr<const FusedProgram> formula{};
        int filtered = 0;  ///< Which of a blend's operands the filter computes.
    };

    /// A formula of no image still takes its size and its border from one.
    static constexpr int FIRST_INPUT = -1;

    /// Returns false if a pass would not fit the local memory of every device.
    bool tryFusion(const Fusion& fusion);

    /// Merges a filter's pass into the formula that alone reads it, if the two can be blended.
    void blendIntoReader(int filterPass);

    [[nodiscard]] bool needsSizes(const Pass& pass) const;
    [[nodiscard]] Sequence operationsOf(const Pass& pass, const Graph::Sizes& known,
                                        const Parameters& parameters) const;

    /// The number of the input that a source is, if it is one.
    [[nodiscard]] std::optional<int> inputOf(int source) const;

    Graph graph_;
    std::vector<Pass> passes_;
};

}  // namespace cv::oclfilters
