#include "pipeline/plan/partition.hpp"

#include <algorithm>
#include <set>

#include "core/geometry.hpp"
#include "graph/builtin.hpp"
#include "pipeline/ocl/window.hpp"

namespace cv::oclfilters {
namespace {

/// A single operation costs no more than a load, so each pass that needs it does it again. Anything
/// more is computed once, and stored.
constexpr int REPEATED_WORK = 1;
constexpr size_t MAX_OUTPUTS = 4;

/// What a pass must read and compute to get a node from the stored nodes.
struct Cone {
    Size reach;
    int nesting = 0;
    std::set<int> pictures;
    std::set<int> tables{};
    std::set<int> statistics{};  ///< However many there are, they reach the pass as one row.
    /// A shared node counts once for each reader. The count stops just past LOOK_UP_WORK.
    int work = 0;
    bool mixesSamples = false;

    [[nodiscard]] size_t sources() const { return pictures.size() + tables.size(); }

    void join(const Cone& other) {
        reach = larger(reach, other.reach);
        nesting = std::max(nesting, other.nesting);
        pictures.insert(other.pictures.begin(), other.pictures.end());
        tables.insert(other.tables.begin(), other.tables.end());
        statistics.insert(other.statistics.begin(), other.statistics.end());
        work = std::min(work + other.work, Fusion::LOOK_UP_WORK + 1);
        mixesSamples = mixesSamples || other.mixesSamples;
    }
};

int workOf(const Graph::Node& node) {
    const Op op = node.action.op;
    if (node.fitsAnySize || op == Op::CHANNEL || op == Op::MERGE || op == Op::AT) {
        return 0;
    }
    const bool isLong =
        op == Op::FILTER || (op >= Op::EXP && op <= Op::COS) || (op >= Op::POW && op <= Op::ATAN2);
    return isLong ? Fusion::LOOK_UP_WORK + 1 : 1;
}

bool includes(const std::set<int>& all, const std::set<int>& some) {
    return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

int longerSide(Size size) {
    return std::max(size.width, size.height);
}

class Partitioner {
public:
    Partitioner(const Graph& graph, const std::vector<Fusion>& fusions)
        : graph_(graph),
          fusions_(fusions),
          stored_(graph.nodes.size()),
          cones_(stored_.size()),
          phases_(stored_.size()),
          isRead_(stored_.size()) {
        for (size_t number = 0; number < stored_.size(); ++number) {
            const Graph::Node& node = graph.nodes[number];
            const bool waits = node.action.op == Op::FILTER &&
                               node.action.filter->scope() == Builtin::Scope::WHOLE_IMAGE;
            for (const int operand : node.operands) {
                phases_[number] = std::max(phases_[number], phases_[operand] + (waits ? 1 : 0));
                isRead_[operand] = true;
            }
        }
    }

    Partition settle() {
        for (const int result : graph_.results) {
            stored_[result] = true;
        }
        // Storing a node changes the cones that include it, so this repeats until nothing changes.
        for (std::vector<bool> before; before != stored_;) {
            before = stored_;
            for (size_t node = 0; node < stored_.size(); ++node) {
                if (graph_.nodes[node].isComputed) {
                    visit(static_cast<int>(node));
                }
            }
            if (before == stored_) {
                listPasses();
                storeSharedNodes();
            }
        }
        return {stored_, passes_};
    }

private:
    [[nodiscard]] Cone coneOf(int node) const {
        return stored_[node] ? Cone{{}, 0, {node}} : cones_[node];
    }

    [[nodiscard]] Cone coneOfOperands(const Graph::Node& node) const {
        Cone cone;
        for (const int picture : node.pictures()) {
            cone.join(coneOf(picture));
        }
        if (readsTable(node.action.op)) {
            (node.action.op == Op::STATISTIC ? cone.statistics : cone.tables)
                .insert(node.operands.back());
        }
        return cone;
    }

    static bool canNest(const Cone& inner, Size window, const Fusion& fusion) {
        return longerSide(window) <= fusion.planeReach &&
               (inner.nesting == 0 || (inner.nesting < fusion.nesting &&
                                       longerSide(inner.reach + window) <= fusion.nestedReach));
    }

    [[nodiscard]] bool isTabulated(int node) const {
        const Cone& cone = cones_[node];
        if (!fusions_[node].tabulates || cone.mixesSamples || cone.pictures.size() != 1 ||
            cone.work <= Fusion::LOOK_UP_WORK) {
            return false;
        }
        const int depth = graph_.nodes[*cone.pictures.begin()].storedDepth;
        return depth == CV_8U || depth == CV_16U;
    }

    void visit(int number) {
        const Graph::Node& node = graph_.nodes[number];
        if (readsTable(node.action.op)) {
            stored_[node.operands.back()] = true;
        }
        const std::optional<Size> window = fusedReach(node);
        if (!window) {
            stored_[number] = true;
        }
        const bool isNeighbourhood = window != Size();
        for (const int operand : node.operands) {
            if (!window ||
                (isNeighbourhood && !canNest(coneOf(operand), *window, fusions_[number]))) {
                stored_[operand] = true;
            }
        }
        for (const int operand : node.operands) {
            if (coneOfOperands(node).sources() <= Window::MAX_SOURCES) {
                break;
            }
            stored_[operand] = stored_[operand] || cones_[operand].sources() > 1;
        }
        Cone& cone = cones_[number] = coneOfOperands(node);
        cone.reach += window.value_or(Size());
        cone.nesting += isNeighbourhood ? 1 : 0;
        cone.work += workOf(node);
        cone.mixesSamples = cone.mixesSamples || !isPerSample(graph_, node);
        for (const int operand : node.pictures()) {
            stored_[operand] = stored_[operand] || (isTabulated(operand) && !isTabulated(number));
        }
    }

    /// Whether a pass that has these outputs and reads `read` can also give the node, with nothing
    /// more to read but inputs. The pass and the node must have a picture in common, or their sizes
    /// might differ.
    [[nodiscard]] bool canAlsoGive(const std::vector<int>& outputs, const Cone& read,
                                   int node) const {
        const Cone& own = cones_[node];
        size_t newInputs = 0;
        for (const int picture : own.pictures) {
            if (read.pictures.count(picture) + std::count(outputs.begin(), outputs.end(), picture) >
                0) {
                continue;
            }
            if (graph_.nodes[picture].action.op != Op::INPUT) {
                return false;
            }
            ++newInputs;
        }
        // If the node moved to a later phase, its readers would have to wait too, and tiles would
        // go over the image once more.
        const bool isDelayed = isRead_[node] && phases_[node] < phases_[outputs.front()];
        return !isDelayed && read.nesting + own.nesting == 0 && !isTabulated(node) &&
               !isTabulated(outputs.front()) && newInputs < own.pictures.size() &&
               includes(read.tables, own.tables) && includes(read.statistics, own.statistics) &&
               outputs.size() < MAX_OUTPUTS &&
               read.sources() + newInputs + outputs.size() <= Window::MAX_SOURCES;
    }

    void listPasses() {
        passes_.clear();
        std::vector<Cone> reads;
        for (int node = 0; node < static_cast<int>(stored_.size()); ++node) {
            if (!stored_[node] || graph_.nodes[node].action.op == Op::INPUT) {
                continue;
            }
            size_t pass = cones_[node].nesting == 0 ? 0 : passes_.size();
            while (pass < passes_.size() && !canAlsoGive(passes_[pass], reads[pass], node)) {
                ++pass;
            }
            passes_.resize(std::max(passes_.size(), pass + 1));
            reads.resize(passes_.size());
            passes_[pass].push_back(node);
            reads[pass].join(cones_[node]);
        }
    }

    void storeSharedNodes() {
        constexpr int NO_PASS = -1;
        constexpr int SEVERAL = -2;
        std::vector<int> passOf(stored_.size(), NO_PASS);
        for (const std::vector<int>& outputs : passes_) {
            for (const int node : outputs) {
                passOf[node] = outputs.front();
            }
        }
        for (int number = static_cast<int>(stored_.size()) - 1; number >= 0; --number) {
            const Graph::Node& node = graph_.nodes[number];
            // A device stores no more than four channels, so of a wider node it stores the parts.
            const Graph::Node& whole =
                node.action.op == Op::CHANNEL && graph_.nodes[node.operands[0]].channels > 4
                    ? graph_.nodes[node.operands[0]]
                    : node;
            if (passOf[number] == SEVERAL && cones_[number].work > REPEATED_WORK &&
                workOf(whole) > 0 && node.channels <= 4) {
                stored_[number] = true;
                passOf[number] = number;
            }
            for (const int operand : node.operands) {
                if (node.isComputed && !stored_[operand]) {
                    const bool isAlone =
                        passOf[operand] == NO_PASS || passOf[operand] == passOf[number];
                    passOf[operand] = isAlone ? passOf[number] : SEVERAL;
                }
            }
        }
    }

    const Graph& graph_;
    const std::vector<Fusion>& fusions_;
    std::vector<bool> stored_;
    std::vector<Cone> cones_;
    /// How many filters of a whole image each node waits for, one after another.
    std::vector<int> phases_;
    std::vector<bool> isRead_;
    std::vector<std::vector<int>> passes_;
};

}  // namespace

bool isPerSample(const Graph& graph, const Graph::Node& node) {
    const Op op = node.action.op;
    if (readsTable(op)) {
        return (op == Op::STATISTIC ? node : graph.nodes[node.operands.back()]).channels == 1;
    }
    return isArithmetic(op) || op == Op::NUMBER || op == Op::PARAMETER || isMeasure(op);
}

std::optional<Size> fusedReach(const Graph::Node& node) {
    switch (node.action.op) {
    case Op::INPUT:
        return std::nullopt;
    case Op::FILTER:
        // Weights that are written into a Formula would make a program for each value of a
        // parameter.
        return node.action.followsParameters && node.action.filter->expandsToItsWeights()
                   ? std::nullopt
                   : node.action.filter->inlineReach(node.depth);
    default:
        return reachOf(node.action.offset);
    }
}

Partition Partition::of(const Graph& graph, const std::vector<Fusion>& fusions) {
    return Partitioner(graph, fusions).settle();
}

}  // namespace cv::oclfilters
