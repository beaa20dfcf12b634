#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/sequence.hpp"
#include "graph/graph.hpp"
#include "pipeline/plan/fused.hpp"
#include "pipeline/plan/joined.hpp"
#include "pipeline/plan/partition.hpp"

namespace cv::oclfilters {

/// The passes that compute a graph for one backend and one set of input types, whatever the sizes.
/// A plan for a device also runs on the CPU.
class Plan {
public:
    /// The first three are the arguments of Graph::typed.
    Plan(const Graph& graph, const std::vector<int>& inputTypes, int resultDepth, Backend backend);

    /// The passes for one call. Refuses sizes that the graph does not take.
    [[nodiscard]] Sequence sequence(const std::vector<Size>& inputSizes,
                                    std::vector<double> parameters) const;

    [[nodiscard]] int resultType(int result) const {
        return graph_.nodes[graph_.results[result]].storedType();
    }
    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] bool uses(Op op) const;

    /// The plan must be for a device. With no sizes, the text does not say which passes share a
    /// kernel.
    [[nodiscard]] std::string describe(const std::vector<Size>& inputSizes,
                                       const std::vector<double>& parameters) const;

private:
    /// A built-in filter or a Formula.
    struct Pass {
        std::vector<int> nodes;    ///< The nodes that the pass gives.
        std::vector<int> sources;  ///< Stored nodes, or FIRST_INPUT.
        Sequence filter{};  ///< This stays empty for a filter whose passes depend on the sizes.
        std::shared_ptr<const FusedProgram> formula{};
    };

    /// A Formula that reads no image still takes its size and its border from the first input.
    static constexpr int FIRST_INPUT = -1;

    /// Makes the passes, with these limits for each node. Returns the nodes of the passes that the
    /// backend has no room for.
    std::vector<int> tryFusions(const std::vector<Fusion>& fusions);

    /// The passes before any become joints. `images` gets the image of each stored node.
    [[nodiscard]] Sequence apart(const std::vector<Size>& inputSizes,
                                 std::vector<double> parameters, std::vector<int>& images) const;

    [[nodiscard]] bool needsSizes(const Pass& pass) const;
    [[nodiscard]] Sequence operationsOf(const Pass& pass, const Graph::Sizes& known,
                                        const std::vector<double>& parameters) const;

    /// Which passes share a kernel, by their numbers.
    [[nodiscard]] std::vector<Joining> joinedPasses(const std::vector<Size>& inputSizes,
                                                    const std::vector<double>& parameters) const;
    [[nodiscard]] std::string describeReads(const Pass& pass,
                                            const std::map<int, int>& passOf) const;

    /// The number of the input that a source is, if it is one.
    [[nodiscard]] std::optional<int> inputOf(int source) const;

    Graph graph_;
    Backend backend_;
    std::vector<Pass> passes_;
};

}  // namespace cv::oclfilters
