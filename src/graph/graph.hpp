#pragma once

#include <string>
#include <vector>

#include "graph/node.hpp"

namespace cv::oclfilters {

/// A formula as a list of distinct nodes, each after its operands. The last is the output.
struct Graph {
    struct Node {
        Action action;
        std::vector<int> operands;

        // Known once the graph is typed.
        int channels = 1;
        int depth = CV_32F;        ///< What a filter takes its accuracy from.
        int storedDepth = CV_32F;  ///< The narrowest that is known to hold the values.

        [[nodiscard]] int storedType() const { return CV_MAKETYPE(storedDepth, channels); }
    };

    struct Parameter {
        std::string name;
        float value;
    };

    std::vector<Node> nodes;
    std::vector<Parameter> parameters;
    int inputs = 1;

    /// Refuses a formula past the limits. `declared` are parameters that it may leave unused.
    static Graph of(const Expr& output, const std::vector<Expr>& declared = {});

    /// The graph for these inputs, whose last node is stored with `outputDepth`. A filter directly
    /// under a rounding has taken the rounding's depth. Refuses channels that do not match.
    [[nodiscard]] Graph typed(const std::vector<int>& inputTypes, int outputDepth) const;

    /// Throws with the node, and its place if it came from text.
    [[noreturn]] void refuse(const Node& node, const std::string& problem) const;

    /// The node as text, with all but the nearest operands left out.
    [[nodiscard]] std::string describe(const Node& node, int levels = 2) const;
};

}  // namespace cv::oclfilters
