#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "pipeline/plan/formula.hpp"
#include "pipeline/plan/partition.hpp"

namespace cv::oclfilters {

struct Lowered {
    Formula formula;
    std::vector<int> sourceNodes;  ///< Empty if the formula reads no image.
    std::vector<int> tableNodes;
    std::vector<int> statisticNodes;
    std::vector<int> computedNodes;
};

/// Makes the Formula that computes these nodes of a typed graph from the other stored nodes below
/// them.
Lowered lower(const Graph& graph, const Partition& partition, const std::vector<Fusion>& fusions,
              const std::vector<int>& roots);

}  // namespace cv::oclfilters
