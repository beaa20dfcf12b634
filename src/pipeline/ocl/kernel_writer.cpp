#include "pipeline/ocl/kernel_writer.hpp"

#include <cmath>
#include <set>

#include "graph/operations.hpp"
#include "graph/text.hpp"
#include "pipeline/ocl/window.hpp"

namespace cv::oclfilters {
namespace {

std::string literal(float number) {
    if (!std::isfinite(number)) {
        return std::isnan(number) ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY";
    }
    const std::string digits = shortestDecimal(number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string valueName(int instruction) {
    return format("v%d", instruction);
}

std::string weightedSum(const Instruction& sum, const std::string& name) {
    std::string code = literal(sum.number);
    for (size_t i = 0; i < sum.operands.size(); ++i) {
        code += format(";\n            %s = fma(%s, v%d, %s)", name.c_str(),
                       literal(sum.weights[i]).c_str(), sum.operands[i], name.c_str());
    }
    return code + " + " + literal(sum.number);
}

std::string functionOf(Op op) {
    switch (op) {
    case Op::ABS:
        return "fabs";
    case Op::ROUND:
        return "rint";
    case Op::SQRT:
        return "squareRoot";
    case Op::TO_HALF:
        return "toHalf";
    case Op::EXP:
        return "exponential";
    case Op::LOG:
        return "logarithm";
    case Op::POW:
        return "power";
    case Op::MIN:
        return "smaller";
    case Op::MAX:
        return "larger";
    default:
        return spelling(op);
    }
}

std::string expression(const Instruction& instruction, const std::string& name) {
    const Op op = instruction.op;
    const int index = instruction.index;
    const Point offset = instruction.offset;
    const auto operand = [&](size_t i) { return valueName(instruction.operands[i]); };
    switch (op) {
    case Op::NUMBER:
        return literal(instruction.number);
    case Op::PARAMETER:
        return format("parameters.quads[%d].s%d", index / 4, index % 4);
    case Op::COLUMN:
        return "columnsOf(frame, item.x)";
    case Op::ROW:
        return "rowOf(frame, item.y + row)";
    case Op::INPUT:
        return offset == Point() ? format("channelOf(src%d, src%dQuads + row, %d)", index, index,
                                          instruction.channel)
                                 : format("readFar(src%d, item.x %+d, item.y + row %+d, %d)", index,
                                          offset.x, offset.y, instruction.channel);
    case Op::AT:
        return format("readPlane(planes + %d, item, %d, row %+d)", index, offset.x, offset.y);
    case Op::IS_NAN:
        return "truth(isnan(" + operand(0) + "))";
    case Op::TO_DEPTH:
        return format("toDepth(%s, %d)", operand(0).c_str(), index);
    case Op::SELECT:
        return operand(0) + " != 0.0f ? " + operand(1) + " : " + operand(2);
    case Op::DIVIDE:
        return "quotient(" + operand(0) + ", " + operand(1) + ")";
    case Op::MULTIPLY_ADD:
        return "fma(" + operand(0) + ", " + operand(1) + ", " + operand(2) + ")";
    case Op::STATISTIC:
        return format("PLAIN_ROW(const float, PLAIN(statistics), 0)[%d]", index);
    case Op::LOOK_UP:
        return format("lookUp(table%d, %d, %s)", index, instruction.channel, operand(0).c_str());
    case Op::LOOK_UP_CONSTANT:
        return format("lookUp(constantTable(constants, %d, %d), 0, %s)", index, instruction.channel,
                      operand(0).c_str());
    case Op::SUM:
        return weightedSum(instruction, name);
    default:
        break;
    }
    if (isInfix(op)) {
        const std::string infix = operand(0) + " " + spelling(op) + " " + operand(1);
        return op >= Op::LESS ? "truth(" + infix + ")" : infix;
    }
    return functionOf(op) + ("(" + operand(0)) +
           (instruction.operands.size() > 1 ? ", " + operand(1) : "") + ")";
}

int channelsOf(const Formula& formula, size_t source) {
    return formula.isPerSample ? 1 : CV_MAT_CN(formula.sources[source].type);
}

std::string writeStage(const Formula& formula, const Stage& stage) {
    const Size margin = marginInQuads(stage);
    std::string code =
        format("\n    FOR_EACH_ITEM((int2)(%d, %d)) {\n", margin.width, margin.height);
    std::set<int> sources;
    for (const Instruction& instruction : stage.code) {
        if (instruction.op == Op::INPUT && instruction.offset == Point() &&
            sources.insert(instruction.index).second) {
            code += format("        READ_SOURCE(src%d, %d);\n", instruction.index,
                           channelsOf(formula, instruction.index));
        }
    }
    code += "        FOR_EACH_ROW(row) {\n";
    for (size_t i = 0; i < stage.code.size(); ++i) {
        const std::string name = valueName(static_cast<int>(i));
        code += "            float4 " + name + " = " + expression(stage.code[i], name) + ";\n";
    }

    if (&stage == &formula.stages.back()) {
        code += "            const float4 result[] = {";
        for (size_t i = 0; i < stage.results.size(); ++i) {
            code += (i == 0 ? "" : ", ") + valueName(stage.results[i]);
        }
        return code + "};\n            stagePixels(tile, item, row, result);\n        }\n    }\n";
    }
    for (size_t i = 0; i < stage.results.size(); ++i) {
        code += format("            *planeQuad(planes + %zu, item, row) = v%d;\n",
                       stage.firstPlane + i, stage.results[i]);
    }
    return code + format(
                      "        }\n    }\n    applyBorder(planes + %d, %zu, frame, tile, (int2)(%d, "
                      "%d));\n",
                      stage.firstPlane, stage.results.size(), stage.margin.width,
                      stage.margin.height);
}

}  // namespace

std::string writeKernel(const Formula& formula) {
    std::string code = "KERNEL void formula(";
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        code += format("SOURCE_PARAMETERS(src%zu), ", i);
    }
    for (size_t i = 0; i < formula.tableTypes.size(); ++i) {
        code += format("PLAIN_PARAMETERS(table%zu), ", i);
    }
    code += formula.statisticRows > 0 ? "PLAIN_PARAMETERS(statistics), " : "";
    code += formula.constants.empty() ? "" : "__global const float* constants, ";
    code += "TARGET_PARAMETERS(dst),\n                    Frame frame, Parameters parameters) {\n";
    code += "    DECLARE_TILE(tile, dst);\n";
    if (formula.planes() > 0) {
        code += format("    __local Plane planes[%d];\n", formula.planes());
    }
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        code += format("    DECLARE_SOURCE(src%zu, %zu, %d, %d);\n", i, i,
                       CV_MAT_DEPTH(formula.sources[i].type), channelsOf(formula, i));
    }
    for (size_t i = 0; i < formula.tableTypes.size(); ++i) {
        code += format("    const Table table%zu = tableOf(PLAIN(table%zu), %d, %d);\n", i, i,
                       CV_MAT_DEPTH(formula.tableTypes[i]), CV_MAT_CN(formula.tableTypes[i]));
    }
    code += "    barrier(CLK_LOCAL_MEM_FENCE);\n    Item item;\n";
    for (const Stage& stage : formula.stages) {
        code += writeStage(formula, stage);
    }
    return code + "    storeTile(tile);\n}\n";
}

std::string writeBlend(const Formula& formula, int filtered) {
    const Stage& stage = formula.stages.front();
    std::string code =
        "INLINE float4 blend(float4 filtered, float4 base, Parameters parameters) {\n";
    for (size_t i = 0; i < stage.code.size(); ++i) {
        const Instruction& instruction = stage.code[i];
        const std::string name = valueName(static_cast<int>(i));
        const char* operand = instruction.index == filtered ? "filtered" : "base";
        code += "    float4 " + name + " = " +
                (instruction.op == Op::INPUT ? operand : expression(instruction, name)) + ";\n";
    }
    return code + "    return " + valueName(stage.results.front()) + ";\n}\n";
}

}  // namespace cv::oclfilters
