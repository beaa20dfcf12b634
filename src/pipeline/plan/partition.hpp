#pragma once

#include <optional>
#include <vector>

#include "graph/graph.hpp"

namespace cv::oclfilters {

/// How much one fused pass takes on. This decides the schedule, never the result.
struct Fusion {
    int planeReach;   ///< The largest offset that is read through a plane.
    int nestedReach;  ///< The largest total of offsets inside each other.
    int nesting;      ///< The most neighbourhoods inside each other.
};

/// The reach with which a node can be part of a fused pass, if it can.
std::optional<Size> fusedReach(const Graph::Node& node);

/// Which nodes of a typed graph are images in memory: the inputs, and the result of each pass.
std::vector<bool> storedNodes(const Graph& graph, const Fusion& fusion);

}  // namespace cv::oclfilters
