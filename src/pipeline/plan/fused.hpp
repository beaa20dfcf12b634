#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/operation.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// The values of one call, which all its formulas share.
using Parameters = std::shared_ptr<const std::vector<double>>;

/// A formula with the OpenCL program that computes it.
struct FusedProgram {
    explicit FusedProgram(Formula lowered);

    /// The program as the end of the filter that computes source `filtered`. See Blended.
    [[nodiscard]] FusedProgram asBlend(int filtered) const;

    Formula formula;
    std::string kernel;  ///< The generated part of the text.
    std::string text;
    std::string name;
    std::shared_ptr<const Mat> constants;  ///< The formula's, in the form that a device keeps.
    int parameters = 0;                    ///< One past the last that the formula reads.
};

/// Calls `compute(sources, target)`, for a formula that is per sample with images of one channel.
template <class Image, class Compute>
void withPerSampleView(const Formula& formula, const Sources<Image>& sources,
                       const Target<Image>& target, const Compute& compute) {
    if (!formula.isPerSample) {
        compute(sources, target);
        return;
    }
    Sources<Image> samples = sources;
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        const Image part = sources[i].part(target.area()).reshape(1);
        samples[i] = {part, {}, {part.cols, part.rows}, BORDER_REPLICATE};
    }
    compute(samples, Target<Image>{target.pixels.reshape(1), {}});
}

/// A formula as an operation: one generated kernel on a device, and one loop for each instruction
/// on the CPU.
class Fused final : public Operation {
public:
    Fused(std::shared_ptr<const FusedProgram> program, Parameters parameters)
        : program_(std::move(program)),
          formula_(program_->formula),
          parameters_(std::move(parameters)) {}

    [[nodiscard]] int outputType() const override { return formula_.outputType; }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        if (access(source) == Access::TABLE) {
            return EVERYTHING;
        }
        return expanded(area, formula_.sources.empty() ? Size() : formula_.sources[source].reach);
    }
    [[nodiscard]] Access access(int source) const override {
        return source < formula_.firstTable() ? Access::ALONG_AXES : Access::TABLE;
    }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    std::shared_ptr<const FusedProgram> program_;
    const Formula& formula_;
    Parameters parameters_;
};

}  // namespace cv::oclfilters
