#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/graph.hpp"
#include "pipeline/plan/fused.hpp"
#include "pipeline/plan/partition.hpp"
#include "run/sequence.hpp"

namespace cv::oclfilters {

/// The passes that compute a graph for one set of input types.
class Plan {
public:
    Plan(const Graph& graph, const std::vector<int>& inputTypes, int outputDepth);

    /// It refers to this plan and to `parameters`, which must outlive it.
    [[nodiscard]] Sequence operation(const std::vector<double>& parameters) const;

    [[nodiscard]] bool uses(Op op) const;
    [[nodiscard]] std::string describe() const;

private:
    /// A built-in filter, a formula, or the two blended.
    struct Pass {
        std::shared_ptr<const Operation> filter;
        std::shared_ptr<const FusedProgram> formula;
        std::vector<int> sources;  ///< Numbered as in a Sequence.
        std::string title;
        int filtered = 0;  ///< Which of a blend's operands the filter computes.

        [[nodiscard]] std::shared_ptr<const Operation> operation(
            const std::vector<double>& parameters) const;
    };

    /// Returns false if a pass would not fit the local memory of every device.
    bool tryFusion(const Graph& graph, const Fusion& fusion);

    /// Merges a filter's pass into the formula that alone reads it, if the two can be blended.
    void blendIntoReader(int filterPass);

    int inputs_;
    std::vector<Pass> passes_;
};

}  // namespace cv::oclfilters
