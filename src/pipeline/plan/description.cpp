// A plan as text, for Pipeline::describe.

#include <map>

#include "graph/builtin.hpp"
#include "pipeline/plan/joined.hpp"
#include "pipeline/plan/plan.hpp"

namespace cv::oclfilters {

std::vector<Joining> Plan::joinedPasses(const std::vector<Size>& inputSizes,
                                        const std::vector<double>& parameters) const {
    std::vector<int> images;
    std::vector<Joining> joinings = findJoinings(apart(inputSizes, parameters, images));
    for (Joining& joining : joinings) {
        for (int* image : {&joining.before, &joining.filter, &joining.after}) {
            const auto pass = std::find_if(passes_.begin(), passes_.end(), [&](const Pass& each) {
                return images[each.nodes.front()] >= *image;
            });
            *image =
                *image == Joining::NONE ? Joining::NONE : static_cast<int>(pass - passes_.begin());
        }
    }
    return joinings;
}

std::string Plan::describeReads(const Pass& pass, const std::map<int, int>& passOf) const {
    std::string text = "    reads";
    for (const int source : pass.sources) {
        const std::optional<int> input = inputOf(source);
        text += input ? format(" input %d,", *input) : format(" pass %d,", passOf.at(source) + 1);
    }
    if (needsSizes(pass)) {
        const auto scope = graph_.nodes[pass.nodes.front()].action.filter->scope();
        return text + (scope == Builtin::Scope::NEW_SIZE ? " changes size," : " as a whole,");
    }
    const Graph::Sizes noSizes{std::vector<Size>(graph_.nodes.size()), {}};
    const Size reach = operationsOf(pass, noSizes, std::vector<double>(limits::PARAMETERS)).reach();
    return text + format(" reach %dx%d,", reach.width, reach.height);
}

std::string Plan::describe(const std::vector<Size>& inputSizes,
                           const std::vector<double>& parameters) const {
    std::map<int, std::pair<std::string, const FusedProgram::Text*>> joined;
    for (const auto [before, filter, after] :
         inputSizes.empty() ? std::vector<Joining>() : joinedPasses(inputSizes, parameters)) {
        if (before != Joining::NONE) {
            joined[before] = {format("generated, at the start of pass %d", filter + 1),
                              &*passes_[before].formula->before};
        }
        if (after != Joining::NONE) {
            joined[after] = {format("generated, at the end of pass %d", filter + 1),
                             &*passes_[after].formula->after};
        }
    }
    std::string text;
    std::string kernels;
    std::map<int, int> passOf;
    for (int number = 0; number < static_cast<int>(passes_.size()); ++number) {
        const Pass& pass = passes_[number];
        joined.try_emplace(number, pass.formula ? "generated" : "built-in",
                           pass.formula ? &*pass.formula->kernel : nullptr);
        const auto& [kind, source] = joined[number];
        std::string formulas;
        std::string types;
        for (const int node : pass.nodes) {
            passOf[node] = number;
            formulas += (formulas.empty() ? "" : ", ") + graph_.describe(graph_.nodes[node]);
            types += (types.empty() ? " gives " : " and ") +
                     typeToString(graph_.nodes[node].storedType());
            for (size_t i = 0; i < graph_.results.size(); ++i) {
                types += graph_.results.size() > 1 && graph_.results[i] == node
                             ? format(" as result %zu", i)
                             : "";
            }
        }
        text += format("pass %d (%s): %s\n%s%s\n", number + 1, kind.c_str(), formulas.c_str(),
                       describeReads(pass, passOf).c_str(), types.c_str());
        kernels +=
            source != nullptr ? format("\n// Pass %d\n", number + 1) + source->generated : "";
    }
    return text + kernels;
}

}  // namespace cv::oclfilters
