#include "composed/recent_plans.hpp"

#include <list>

#include "ocl/image.hpp"

namespace cv::oclfilters {

std::shared_ptr<const Plan> recentPlan(Recipe recipe, const MakeFormula& formula) {
    constexpr size_t KEPT = 16;
    thread_local std::list<std::pair<Recipe, std::shared_ptr<const Plan>>> recent;
    const auto known = std::find_if(recent.begin(), recent.end(), [&](const auto& entry) {
        const Recipe& other = entry.first;
        return std::string_view(other.function) == recipe.function &&
               other.inputTypes == recipe.inputTypes && other.resultDepth == recipe.resultDepth &&
               other.constants == recipe.constants && other.backend == recipe.backend;
    });
    if (known != recent.end()) {
        recent.splice(recent.begin(), recent, known);
    } else {
        const std::vector<Expr> parameters{Expr::param("first", 0), Expr::param("second", 0)};
        auto plan =
            std::make_shared<Plan>(Graph::of({formula(parameters[0], parameters[1])}, parameters),
                                   recipe.inputTypes, recipe.resultDepth, recipe.backend);
        recent.emplace_front(std::move(recipe), std::move(plan));
        recent.resize(std::min(recent.size(), KEPT));
    }
    return recent.front().second;
}

void Pointwise::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    Recipe recipe{name(), {}, CV_MAT_DEPTH(outputType()), constants(), BACKEND_OPENCL};
    std::vector<Size> sizes;
    for (const Source<device::Image>& source : sources) {
        recipe.inputTypes.push_back(source.pixels.type());
        sizes.push_back(source.whole);
    }
    const Sequence fused =
        recentPlan(std::move(recipe), [&](const Expr& first, const Expr& second) {
            return formula(first, second);
        })->sequence(sizes, {parameters()[0], parameters()[1]});
    CV_Assert(fused.passes.size() == 1);
    Sources<device::Image> read;
    for (const int source : fused.passes.front().sources) {
        read.push_back(sources[source]);
    }
    fused.passes.front().operation->compute(read, target);
}

}  // namespace cv::oclfilters
