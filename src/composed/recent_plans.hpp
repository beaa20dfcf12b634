#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "pipeline/plan/plan.hpp"

/// Keeps the recent plans of the public functions that are formulas. Making a plan takes longer
/// than running it, and a video loop asks for the same few over and over.
namespace cv::oclfilters {

/// All that a formula depends on, apart from its parameters.
struct Recipe {
    const char* function;
    std::vector<int> inputTypes;
    int resultDepth;
    std::vector<double> constants;
    Backend backend;
};

/// The formula gets the two parameters that a plan's `sequence` takes.
using MakeFormula = std::function<Expr(const Expr& first, const Expr& second)>;

std::shared_ptr<const Plan> recentPlan(Recipe recipe, const MakeFormula& formula);

/// An operation that works on one pixel at a time. On a device it is a formula. On the CPU it is a
/// compiled loop, which is faster than the evaluator and takes any type.
class Pointwise : public Operation {
public:
    [[nodiscard]] Rect needs(int source, Rect area) const final {
        return access(source) == Access::TABLE ? EVERYTHING : area;
    }

    using Operation::compute;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const final;

protected:
    [[nodiscard]] virtual const char* name() const = 0;
    [[nodiscard]] virtual std::vector<double> constants() const = 0;
    [[nodiscard]] virtual Vec2d parameters() const { return {}; }
    [[nodiscard]] virtual Expr formula(const Expr& first, const Expr& second) const = 0;
};

}  // namespace cv::oclfilters
