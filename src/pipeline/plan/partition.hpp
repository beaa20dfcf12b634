#pragma once

#include <optional>
#include <vector>

#include "graph/graph.hpp"

namespace cv::oclfilters {

/// How much one fused pass takes on. This decides the schedule, never the result.
struct Fusion {
    /// A look-up in a table of 65536 entries takes the CPU about as long as this many operations.
    static constexpr int LOOK_UP_WORK = 12;

    int planeReach;   ///< The largest offset that is read through a plane.
    int nestedReach;  ///< The largest total of offsets that are nested inside each other.
    int nesting;      ///< The most neighbourhoods that are nested inside each other.
    /// Whether long arithmetic on one sample gets a pass of its own, so that it can be looked up.
    bool tabulates = false;
};

/// Whether the node does the same to every channel of a pixel, and reads no other pixel.
bool isPerSample(const Graph& graph, const Graph::Node& node);

/// The node's reach as part of a fused pass, or nothing if it cannot be fused.
std::optional<Size> fusedReach(const Graph::Node& node);

/// Which nodes of a typed graph are images in memory, and which pass computes them.
struct Partition {
    std::vector<bool> stored;  ///< The inputs, and what each pass gives.
    /// The nodes that each pass gives, in an order in which the passes can run. Nodes that work
    /// pixel by pixel on the same images share a pass, and so share their work.
    std::vector<std::vector<int>> passes;

    /// `fusions` has the limits for each node.
    static Partition of(const Graph& graph, const std::vector<Fusion>& fusions);
};

}  // namespace cv::oclfilters
