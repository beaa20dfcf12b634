#include "pipeline/plan/fused.hpp"

#include "ocl/joint.hpp"
#include "pipeline/ocl/kernel_writer.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

bool fitsAJoint(const Formula& formula) {
    return !formula.readsNeighbours() && !formula.sources.empty() &&
           formula.parameters.size() <= device::Joint::MAX_PARAMETERS;
}

/// A filter loads each pixel several times, so a joint before it pays only if it is short, and its
/// output is no narrower than its source.
bool fitsBefore(const Formula& formula) {
    constexpr size_t MAX_INSTRUCTIONS = 12;
    const int type = formula.outputTypes.front();
    return fitsAJoint(formula) && formula.sources.size() == 1 && formula.outputTypes.size() == 1 &&
           formula.channelsOf(type) == 1 &&
           CV_ELEM_SIZE(formula.sources.front().type) <= CV_ELEM_SIZE(type) &&
           formula.stages.front().code.size() <= MAX_INSTRUCTIONS && !formula.readsTables() &&
           !formula.uses(Op::COLUMN) && !formula.uses(Op::ROW) && !formula.uses(Op::EXP) &&
           !formula.uses(Op::LOG) && !formula.uses(Op::POW);
}

/// A long joint would take the registers that the filter needs.
bool fitsAfter(const Formula& formula) {
    constexpr size_t MAX_INSTRUCTIONS = 256;
    const size_t images = formula.sources.size() + formula.tableTypes.size() +
                          (formula.statisticRows > 0 ? 1 : 0) + formula.outputTypes.size();
    return fitsAJoint(formula) && images - 1 <= device::Joint::MAX_IMAGES &&
           formula.stages.front().code.size() <= MAX_INSTRUCTIONS;
}

}  // namespace

FusedProgram::Text::Text(const device::Program& support, const std::string& macros,
                         std::string code)
    : generated(std::move(code)),
      whole(macros + std::string(support.text) + "\n" + generated),
      name(format("formula_%zx", std::hash<std::string>()(macros + generated))) {}

FusedProgram::FusedProgram(Formula lowered, Backend backend)
    : formula(std::move(lowered)), constants(std::make_shared<Mat>(formula.constants, true)) {
    for (const Stage& stage : formula.stages) {
        routines.push_back(cpu::Routine::of(stage));
    }
    if (backend == BACKEND_CPU) {
        return;
    }
    kernel.emplace(programs::FORMULA, "", writeKernel(formula));
    if (fitsBefore(formula)) {
        before.emplace(programs::BEFORE, macrosOfBefore(formula), writeBefore(formula));
    }
    if (fitsAfter(formula)) {
        after.emplace(programs::AFTER, macrosOfAfter(formula), writeAfter(formula));
    }
}

Fused::Fused(std::shared_ptr<const FusedProgram> program, const std::vector<double>& values)
    : program_(std::move(program)), formula_(program_->formula) {
    for (const int parameter : formula_.parameters) {
        parameters_.push_back(values[parameter]);
    }
}

}  // namespace cv::oclfilters
