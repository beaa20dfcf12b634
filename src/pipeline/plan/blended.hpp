#pragma once

#include <memory>
#include <vector>

#include "pipeline/plan/fused.hpp"

namespace cv::oclfilters {

/// A filter and then a formula that is per sample, in the filter's own kernel. The sources are the
/// filter's argument and the formula's other operand.
class Blended final : public Operation {
public:
    /// `filtered` is the source of the formula that the filter computes.
    static bool fits(const Operation& filter, const FusedProgram& program, int filtered);

    /// The program was made for a blend, with `filtered` as above.
    Blended(std::shared_ptr<const Operation> filter, std::shared_ptr<const FusedProgram> program,
            int filtered, Parameters parameters)
        : filter_(std::move(filter)),
          program_(std::move(program)),
          filtered_(filtered),
          parameters_(std::move(parameters)) {}

    [[nodiscard]] int outputType() const override { return program_->formula.outputType; }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return source == 0 ? filter_->needs(0, area) : area;
    }
    [[nodiscard]] Size alignment() const override { return filter_->alignment(); }
    [[nodiscard]] Leases scratch(Size target) const override;
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    std::shared_ptr<const Operation> filter_;
    std::shared_ptr<const FusedProgram> program_;
    int filtered_;
    Parameters parameters_;
};

}  // namespace cv::oclfilters
