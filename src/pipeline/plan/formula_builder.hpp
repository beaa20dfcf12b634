#pragma once

#include <map>
#include <vector>

#include "graph/builtin.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// Collects the values of a formula, each once, and then sorts them into stages.
class FormulaBuilder final : public Expansion {
public:
    /// Offsets past `planeReach` are read from the source itself.
    explicit FormulaBuilder(int planeReach) : planeReach_(planeReach) {}

    /// Returns the value's number, which later values take as an operand.
    int add(Instruction value);

    /// Past the builder's reach, `value` must be a plain INPUT.
    int at(int value, Point offset) override;

    int sum(std::vector<int> values, const std::vector<double>& weights, float zero) override;
    int lookUp(int value, const std::vector<float>& entries) override;

    /// Fills in the stages of `formula`, and the reach of its sources.
    void finish(const std::vector<int>& outputs, Formula& formula) const;

private:
    int planeReach_;
    std::vector<Instruction> values_;  ///< Here AT has an operand, and no plane yet.
    std::map<std::vector<int>, int> numbers_;
    std::vector<float> constants_;
};

}  // namespace cv::oclfilters
