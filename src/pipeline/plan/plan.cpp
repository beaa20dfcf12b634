#include "pipeline/plan/plan.hpp"

#include <algorithm>
#include <array>

#include "graph/builtin.hpp"
#include "pipeline/ocl/window.hpp"
#include "pipeline/plan/blended.hpp"
#include "pipeline/plan/lowering.hpp"

namespace cv::oclfilters {
namespace {

/// From the fastest to one that needs no planes at all. On an H100 at 8K, a chain of 3x3 crosses
/// takes this many microseconds, fused against stored: of four 237 and 353, of six 795 and 569.
constexpr std::array<Fusion, 3> FUSIONS{{{16, 8, 4}, {4, 0, 1}, {0, 0, 0}}};

}  // namespace

Plan::Plan(const Graph& graph, const std::vector<int>& inputTypes, int outputDepth)
    : inputs_(graph.inputs) {
    const Graph typed = graph.typed(inputTypes, outputDepth);
    for (const Fusion& fusion : FUSIONS) {
        if (tryFusion(typed, fusion)) {
            break;
        }
    }
    for (int pass = static_cast<int>(passes_.size()) - 1; pass >= 0; --pass) {
        if (!passes_[pass].formula) {
            blendIntoReader(pass);
        }
    }
}

bool Plan::tryFusion(const Graph& graph, const Fusion& fusion) {
    passes_.clear();
    const std::vector<bool> stored = storedNodes(graph, fusion);
    std::vector<int> images(stored.size());
    for (int number = 0; number < static_cast<int>(stored.size()); ++number) {
        const Graph::Node& node = graph.nodes[number];
        if (node.action.op == Op::INPUT) {
            images[number] = node.action.index;
            continue;
        }
        if (!stored[number]) {
            continue;
        }
        images[number] = inputs_ + static_cast<int>(passes_.size());
        Pass& pass = passes_.emplace_back();
        pass.title = graph.describe(node);
        // A neighbourhood with nothing to fuse with is as fast in its own kernel, and builds less.
        if (node.action.op == Op::FILTER && stored[node.operands[0]] &&
            fusedReach(node) != Size()) {
            const int argument = node.operands[0];
            pass.filter =
                node.action.filter->operation(graph.nodes[argument].depth, node.storedType());
            pass.sources = {images[argument]};
            continue;
        }

        Lowered lowered = lower(graph, stored, number, fusion.planeReach);
        if (lowered.formula.planes() > 0 && !Window::fitsEveryDevice(lowered.formula)) {
            return false;
        }
        pass.formula = std::make_shared<FusedProgram>(std::move(lowered.formula));
        for (const int source : lowered.sourceNodes) {
            pass.sources.push_back(images[source]);
        }
        // A formula of no image still takes the size and the border from one.
        pass.sources.resize(std::max<size_t>(pass.sources.size(), 1));
    }
    return true;
}

void Plan::blendIntoReader(int filterPass) {
    const int image = inputs_ + filterPass;
    const auto reads = [&](const Pass& pass) {
        return std::find(pass.sources.begin(), pass.sources.end(), image) != pass.sources.end();
    };
    if (std::count_if(passes_.begin(), passes_.end(), reads) != 1) {
        return;
    }
    const Pass& first = passes_[filterPass];
    Pass& reader = *std::find_if(passes_.begin(), passes_.end(), reads);
    const int filtered = reader.sources.front() == image ? 0 : 1;
    if (reader.filter || !Blended::fits(*first.filter, *reader.formula, filtered)) {
        return;
    }
    reader = {first.filter,
              std::make_shared<FusedProgram>(reader.formula->asBlend(filtered)),
              {first.sources.front(), reader.sources[1 - filtered]},
              reader.title,
              filtered};
    passes_.erase(passes_.begin() + filterPass);
    for (Pass& pass : passes_) {
        for (int& source : pass.sources) {
            source -= source > image ? 1 : 0;
        }
    }
}

std::shared_ptr<const Operation> Plan::Pass::operation(
    const std::vector<double>& parameters) const {
    if (filter && formula) {
        return std::make_shared<Blended>(filter, *formula, filtered, parameters);
    }
    return filter ? filter : std::make_shared<Fused>(*formula, parameters);
}

Sequence Plan::operation(const std::vector<double>& parameters) const {
    Sequence sequence(inputs_);
    for (const Pass& pass : passes_) {
        sequence.add(pass.operation(parameters), pass.sources);
    }
    return sequence;
}

bool Plan::uses(Op op) const {
    return std::any_of(passes_.begin(), passes_.end(), [&](const Pass& pass) {
        return pass.formula && pass.formula->formula.uses(op);
    });
}

std::string Plan::describe() const {
    std::string text;
    std::string sources;
    for (size_t i = 0; i < passes_.size(); ++i) {
        const Pass& pass = passes_[i];
        const std::vector<double> none;
        const auto operation = pass.operation(none);
        const char* kind = !pass.formula ? "built-in"
                           : pass.filter ? "built-in, with a generated end"
                                         : "generated";
        text += format("pass %zu (%s): %s\n    reads", i + 1, kind, pass.title.c_str());
        for (const int image : pass.sources) {
            text += image < inputs_ ? format(" input %d,", image)
                                    : format(" pass %d,", image - inputs_ + 1);
        }
        text += format(" reach %dx%d, gives %s\n", operation->reach().width,
                       operation->reach().height, typeToString(operation->outputType()).c_str());
        if (pass.formula) {
            sources += format("\n// Pass %zu\n", i + 1) + pass.formula->kernel;
        }
    }
    return text + sources;
}

}  // namespace cv::oclfilters
