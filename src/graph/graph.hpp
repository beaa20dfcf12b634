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
        std::vector<int> operands;  ///< The nodes whose pixels it reads.
        /// The other nodes that it depends on: the scalars of a filter, or the value whose size or
        /// statistic it takes.
        std::vector<int> consulted{};
        /// It reads no image, so its readers compute it at their own size, and it is never stored.
        bool fitsAnySize = false;
        bool readsStatistic = false;

        // The members below are known once the graph is typed.
        int channels = 1;
        int depth = CV_32F;  ///< A filter that reads this node takes its accuracy from this depth.
        int storedDepth = CV_32F;  ///< The narrowest depth that is known to hold the values.
        bool isComputed = true;    ///< Whether a result needs its pixels.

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

    /// The size and the value of each node, for given sizes of the inputs and values of the
    /// parameters.
    struct Sizes {
        std::vector<Size> sizes;     ///< A size is empty if the node fits any size.
        std::vector<double> values;  ///< Only the nodes that are scalars have a meaningful value.

        [[nodiscard]] std::vector<double> valuesOf(const std::vector<int>& operands) const;
    };

    std::vector<Node> nodes;
    std::vector<int> results;
    std::vector<Parameter> parameters;
    /// The nodes of the widths and heights that arithmetic reads, which count as further
    /// parameters. They are listed once the graph is typed.
    std::vector<int> measures;
    int inputs = 1;
    bool changesSize = false;
    bool measuresSize = false;
    bool readsWholeImages = false;  ///< A statistic or a table does, for example.

    /// The parameters that the late calls depend on, and whether those calls depend on sizes too.
    std::vector<int> steeringParameters;
    bool sizesSteer = false;

    [[nodiscard]] bool hasLateCalls() const { return sizesSteer || !steeringParameters.empty(); }

    /// Whether any pixel of a result may depend on any of an input.
    [[nodiscard]] bool reachesAnywhere() const { return changesSize || readsWholeImages; }
    /// If this is true, a region is treated as a whole image.
    [[nodiscard]] bool needsSizes() const { return reachesAnywhere() || measuresSize; }

    /// Refuses a formula past the limits. `declared` are parameters that it may leave unused.
    static Graph of(const std::vector<Expr>& results, const std::vector<Expr>& declared = {});

    /// The graph with each late call replaced by its node. Only such a graph can be typed and
    /// sized.
    [[nodiscard]] Graph settled(const std::vector<Size>& inputSizes,
                                const std::vector<double>& values) const;

    /// The graph with a type on every node, for these inputs. Results are stored with
    /// `resultDepth`, or with their own depth if that is negative. A filter whose value is rounded
    /// at once takes over that rounding, and composites are written out. Refuses channels that do
    /// not match.
    [[nodiscard]] Graph typed(const std::vector<int>& inputTypes, int resultDepth) const;

    /// Refuses sizes that do not match, and those past the limits.
    [[nodiscard]] Sizes sized(const std::vector<Size>& inputSizes,
                              const std::vector<double>& values) const;

    /// Extends `known` to the nodes that it does not cover yet.
    void sizeNewNodes(const std::vector<Size>& inputSizes, const std::vector<double>& values,
                      Sizes& known) const;

    /// A graph in which `replace` gives each node's formula, from those of its arguments.
    [[nodiscard]] Graph rebuilt(
        const std::function<Expr(const Node&, std::vector<Expr>)>& replace) const;

    /// Throws an error that names the node, and its position if it came from text.
    [[noreturn]] void refuse(const Node& node, const std::string& problem) const;

    /// The node as text, with all but the nearest operands left out.
    [[nodiscard]] std::string describe(const Node& node, int levels = 2) const;
};

/// Throws an error with the action's position, if it came from text.
[[noreturn]] void refuseAt(const Action& action, const std::string& problem);

/// Runs `call`, and adds the action's position to any refusal.
template <class Call>
auto refusingAt(const Action& action, const Call& call) {
    try {
        return call();
    } catch (const ArgumentError& error) {
        refuseAt(action, error.err);
    }
}

}  // namespace cv::oclfilters
