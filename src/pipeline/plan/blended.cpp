#include "pipeline/plan/blended.hpp"

#include "ocl/blend.hpp"
#include "run/job.hpp"

namespace cv::oclfilters {

bool Blended::fits(const Operation& filter, const FusedProgram& program, int filtered) {
    // The kernels unroll the formula for dozens of samples.
    constexpr size_t MAX_INSTRUCTIONS = 24;
    const Formula& formula = program.formula;
    return filter.takesBlend() && CV_MAT_DEPTH(filter.outputType()) == CV_32F &&
           formula.isPerSample && !formula.readsTables() && formula.sources.size() == 2 &&
           formula.sources[1 - filtered].type == formula.outputType &&
           formula.stages.front().code.size() <= MAX_INSTRUCTIONS &&
           program.parameters <= device::Blend::MAX_PARAMETERS;
}

Leases Blended::scratch(Size target) const {
    return filter_->scratch(target) + Leases::of(target, filter_->outputType());
}

void Blended::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    Sequence passes{2};
    const int result = passes.add(filter_, {0});
    passes.add(std::make_shared<Fused>(program_, parameters_),
               filtered_ == 0 ? std::vector{result, 1} : std::vector{1, result});
    const auto shapeOf = [](const Source<Mat>& source) {
        return Shape{source.whole, source.pixels.type()};
    };
    Job(std::move(passes), {shapeOf(sources[0]), shapeOf(sources[1])}, sources[0].border)
        .compute(sources, {target});
}

void Blended::compute(const Sources<device::Image>& sources,
                      const Target<device::Image>& target) const {
    const device::Blend blend{{program_->name, program_->text, true},
                              sources[1].pixels(target.area() - sources[1].origin),
                              parameters_->data(),
                              program_->parameters};
    filter_->compute({sources[0]}, {target.pixels, target.origin, &blend});
}

}  // namespace cv::oclfilters
