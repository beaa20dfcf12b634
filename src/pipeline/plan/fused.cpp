#include "pipeline/plan/fused.hpp"

#include "pipeline/ocl/kernel_writer.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

void setText(FusedProgram& program, const device::Program& support, std::string generated) {
    program.text = std::string(support.text) + "\n" + generated;
    program.name = format("formula_%zx", std::hash<std::string>()(generated));
    program.kernel = std::move(generated);
}

}  // namespace

FusedProgram::FusedProgram(Formula lowered)
    : formula(std::move(lowered)), constants(std::make_shared<Mat>(formula.constants, true)) {
    for (const Stage& stage : formula.stages) {
        for (const Instruction& instruction : stage.code) {
            if (instruction.op == Op::PARAMETER) {
                parameters = std::max(parameters, instruction.index + 1);
            }
        }
    }
    setText(*this, programs::FORMULA, writeKernel(formula));
}

FusedProgram FusedProgram::asBlend(int filtered) const {
    FusedProgram blend = *this;
    setText(blend, programs::ARITHMETIC, writeBlend(formula, filtered));
    return blend;
}

}  // namespace cv::oclfilters
