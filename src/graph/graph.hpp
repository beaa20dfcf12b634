#pragma once

#include <functional>
#include <string>
#include <vector>

#include "graph/node.hpp"
#include "opencv2/oclfilters/error.hpp"

namespace cv::oclfilters {

/// A formula as a list of distinct nodes, each after those that it depends on.
struct Graph {
    struct Node {
        Action action;
        std::vector<int> operands;  ///< Whose pixels it reads.
        /// What it depends on besides: the scalars of a filter, or the value that it measures.
        std::vector<int> consulted{};
        /// It reads no image, so its readers compute it at their own size, and it is never stored.
        bool fitsAnySize = false;
        bool readsStatistic = false;

        // Known once the graph is typed.
        int channels = 1;
        int depth = CV_32F;        ///< What a filter takes its accuracy from.
        int storedDepth = CV_32F;  ///< The narrowest that is known to hold the values.
        bool isComputed = true;    ///< A result needs its pixels.

        /// Its operands, apart from a table.
        [[nodiscard]] std::vector<int> pictures() const {
            return {operands.begin(), operands.end() - (readsTable(action.op) ? 1 : 0)};
        }
        /// Its operands and then what it consults, as its Expr has them.
        [[nodiscard]] std::vector<int> arguments() const {
            std::vector<int> all = operands;
            all.insert(all.end(), consulted.begin(), consulted.end());
            return all;
        }
        [[nodiscard]] int storedType() const { return CV_MAKETYPE(storedDepth, channels); }
    };

    struct Parameter {
        std::string name;
        double value;
    };

    /// What the sizes of the inputs and the values of the parameters make of each node.
    struct Sizes {
        std::vector<Size> sizes;     ///< Empty where any fits.
        std::vector<double> values;  ///< Of those that are scalars.

        [[nodiscard]] std::vector<double> valuesOf(const std::vector<int>& operands) const;
    };

    std::vector<Node> nodes;
    std::vector<int> results;
    std::vector<Parameter> parameters;
    /// Once typed: the widths and heights that arithmetic reads. They count as further parameters.
    std::vector<int> measures;
    int inputs = 1;
    bool changesSize = false;
    bool measuresSize = false;
    bool readsWholeImages = false;  ///< For a statistic or a table, say.

    /// What its late calls depend on: the numbers of these parameters, and perhaps the sizes.
    std::vector<int> steeringParameters;
    bool sizesSteer = false;

    [[nodiscard]] bool hasLateCalls() const { return sizesSteer || !steeringParameters.empty(); }

    /// Whether any pixel of a result may depend on any of an input.
    [[nodiscard]] bool reachesAnywhere() const { return changesSize || readsWholeImages; }
    /// If so, a region is a whole image.
    [[nodiscard]] bool needsSizes() const { return reachesAnywhere() || measuresSize; }

    /// Refuses a formula past the limits. `declared` are parameters that it may leave unused.
    static Graph of(const std::vector<Expr>& results, const std::vector<Expr>& declared = {});

    /// The graph with its late calls made. Only such a one can be typed and sized.
    [[nodiscard]] Graph settled(const std::vector<Size>& inputSizes,
                                const std::vector<double>& values) const;

    /// The graph for these inputs, whose results are stored with this depth, or if it is negative
    /// with their own. A filter directly under a rounding has taken the rounding's depth, and
    /// composites are written out. Refuses channels that do not match.
    [[nodiscard]] Graph typed(const std::vector<int>& inputTypes, int resultDepth) const;

    /// Refuses sizes that do not match, and those past the limits.
    [[nodiscard]] Sizes sized(const std::vector<Size>& inputSizes,
                              const std::vector<double>& values) const;

    /// Goes on from the last node that `known` has.
    void sizeNewNodes(const std::vector<Size>& inputSizes, const std::vector<double>& values,
                      Sizes& known) const;

    /// A graph in which `replace` gives each node's formula, from those of its arguments.
    [[nodiscard]] Graph rebuilt(
        const std::function<Expr(const Node&, std::vector<Expr>)>& replace) const;

    /// Throws with the node, and its place if it came from text.
    [[noreturn]] void refuse(const Node& node, const std::string& problem) const;

    /// The node as text, with all but the nearest operands left out.
    [[nodiscard]] std::string describe(const Node& node, int levels = 2) const;
};

/// Throws with the place of the action, if it came from text.
[[noreturn]] void refuseAt(const Action& action, const std::string& problem);

/// Gives a refusal by `call` that place.
template <class Call>
auto refusingAt(const Action& action, const Call& call) {
    try {
        return call();
    } catch (const ArgumentError& error) {
        refuseAt(action, error.err);
    }
}

}  // namespace cv::oclfilters
