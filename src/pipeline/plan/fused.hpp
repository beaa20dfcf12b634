#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/operation.hpp"
#include "ocl/program.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "pipeline/cpu/routine.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// A Formula, made ready for a backend.
struct FusedProgram {
    /// An OpenCL program, or the end of one.
    struct Text {
        std::string generated;
        std::string whole;  ///< The generated code, after the kernel code that it uses.
        std::string name;

        Text(const device::Program& support, const std::string& macros, std::string code);
        [[nodiscard]] device::Program program() const { return {name, whole, true}; }
    };

    /// A program for a device can run on the CPU too, since a device may fail.
    FusedProgram(Formula lowered, Backend backend);

    Formula formula;
    std::vector<cpu::Routine> routines;  ///< One for each stage.
    std::optional<Text> kernel;
    /// The Formula as a joint before or after a filter, if it can be one.
    std::optional<Text> before;
    std::optional<Text> after;
    /// The Formula's constants, in the form that a device keeps.
    std::shared_ptr<const Mat> constants;
};

/// Calls `compute(sources, target)`. If the Formula isPerSample, the images are passed as images of
/// one channel.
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
    Target<Image> row{target.pixels.reshape(1), {}, target.further};
    for (Image& image : row.further) {
        image = image.reshape(1);
    }
    compute(samples, row);
}

/// A Formula as an Operation: one generated kernel on a device, and a routine for each stage on the
/// CPU.
class Fused final : public Operation {
public:
    /// `values` are those of all the graph's parameters.
    Fused(std::shared_ptr<const FusedProgram> program, const std::vector<double>& values);

    [[nodiscard]] const FusedProgram& program() const { return *program_; }
    [[nodiscard]] const std::vector<double>& parameters() const { return parameters_; }

    [[nodiscard]] int outputType() const override { return formula_.outputTypes.front(); }
    [[nodiscard]] std::vector<int> furtherTypes() const override {
        return {formula_.outputTypes.begin() + 1, formula_.outputTypes.end()};
    }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        if (access(source) == Access::TABLE) {
            return EVERYTHING;
        }
        return expanded(area, formula_.sources.empty() ? Size() : formula_.sources[source].reach);
    }
    [[nodiscard]] Access access(int source) const override {
        return source < formula_.firstTable() ? Access::ALONG_AXES : Access::TABLE;
    }
    [[nodiscard]] double stepsPerSample() const override { return formula_.steps(); }
    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    std::shared_ptr<const FusedProgram> program_;
    const Formula& formula_;
    std::vector<double> parameters_;
    mutable std::once_flag tabulated_;
    mutable Mat table_;  ///< The result for each value of a sample, if the CPU looks it up.
};

}  // namespace cv::oclfilters
