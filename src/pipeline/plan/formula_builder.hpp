#pragma once

#include <map>
#include <vector>

#include "graph/builtin.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// Collects the values of a Formula, each once, and then sorts them into stages.
class FormulaBuilder final : public Expansion {
public:
    /// From now on, offsets past this reach are read from the source itself, and not from a plane.
    void setPlaneReach(int reach) { planeReach_ = reach; }

    /// Returns the value's number, which later values take as an operand. Arithmetic on numbers
    /// alone becomes a number, with the bits that a backend would give.
    int add(Instruction value);

    /// If the offset is past the plane reach, `value` must be an INPUT with no offset.
    int at(int value, Point offset) override;

    int sum(std::vector<int> values, const std::vector<double>& weights, float zero) override;
    int lookUp(int value, const std::vector<float>& entries) override;

    /// Fills in the stages of `formula`, and the reach of its sources.
    void finish(const std::vector<int>& outputs, Formula& formula) const;

private:
    /// Adds a formula of arithmetic whose inputs stand for these values.
    int add(const Expr& formula, const std::vector<int>& inputs,
            std::map<const ExprNode*, int>& added);

    int planeReach_ = 0;
    std::vector<Instruction> values_;  ///< Here AT has an operand, and no plane yet.
    std::map<std::vector<int>, int> numbers_;
    std::vector<float> constants_;
    std::vector<int> parameters_;
};

}  // namespace cv::oclfilters
