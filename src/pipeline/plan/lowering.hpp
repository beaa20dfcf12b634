#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

struct Lowered {
    Formula formula;
    std::vector<int> sourceNodes;  ///< Empty if the formula reads no image.
    std::vector<int> tableNodes;
    std::vector<int> statisticNodes;
};

/// The formula that computes node `root` of a typed graph from the stored nodes below it.
Lowered lower(const Graph& graph, const std::vector<bool>& stored, int root, int planeReach);

}  // namespace cv::oclfilters
