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
        return format("PLAIN_ROW(const float, statistics, 0)[%d]", index);
    case Op::LOOK_UP:
        return format("lookUp(table%d, %d, %s)", index, instruction.channel, operand(0).c_str());
    case Op::LOOK_UP_CONSTANT:
        return format("lookUp(constantEntries(constants, %d, %d), 0, %s)", index,
                      instruction.channel, operand(0).c_str());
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

/// `fetch` may give the expression of an instruction. Where it gives an empty string, `expression`
/// does.
template <class Fetch>
std::string writeValues(const Stage& stage, const Fetch& fetch) {
    std::string code;
    for (size_t i = 0; i < stage.code.size(); ++i) {
        const std::string name = valueName(static_cast<int>(i));
        const std::string own = fetch(stage.code[i]);
        code += "            float4 " + name + " = " +
                (own.empty() ? expression(stage.code[i], name) : own) + ";\n";
    }
    return code;
}

/// An array with the channels of each output, followed by what `store` gives for it.
template <class Store>
std::string writeResults(const Formula& formula, const Store& store) {
    std::string code;
    auto result = formula.stages.back().results.begin();
    for (size_t output = 0; output < formula.outputTypes.size(); ++output) {
        const int type = formula.outputTypes[output];
        code += format("            const float4 result%zu[] = {", output);
        for (int channel = 0; channel < formula.channelsOf(type); ++channel) {
            code += (channel == 0 ? "" : ", ") + valueName(*result++);
        }
        code += "};\n            " + store(output, CV_MAT_DEPTH(type), formula.channelsOf(type)) +
                ";\n";
    }
    return code;
}

/// `image` gives the Plain of each table in turn, and then of the statistics.
template <class Image>
std::string declareTables(const Formula& formula, const Image& image) {
    std::string code;
    for (size_t i = 0; i < formula.tableTypes.size(); ++i) {
        code += format("    const Entries table%zu = entriesOf(%s, %d, %d);\n", i, image(i).c_str(),
                       CV_MAT_DEPTH(formula.tableTypes[i]), CV_MAT_CN(formula.tableTypes[i]));
    }
    return code + (formula.statisticRows > 0
                       ? "    const Plain statistics = " + image(formula.tableTypes.size()) + ";\n"
                       : "");
}

size_t tableCount(const Formula& formula) {
    return formula.tableTypes.size() + (formula.statisticRows > 0 ? 1 : 0);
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
                           formula.channelsOf(formula.sources[instruction.index].type));
        }
    }
    code += "        FOR_EACH_ROW(row) {\n" +
            writeValues(stage, [](const Instruction& /*any*/) { return ""; });

    if (&stage == &formula.stages.back()) {
        const auto store = [](size_t output, int depth, int channels) {
            return output == 0 ? "stagePixels(tile, item, row, result0)"
                               : format("writeFurther(PLAIN(dst%zu), %d, %d, item, row, result%zu)",
                                        output, depth, channels, output);
        };
        return code + writeResults(formula, store) + "        }\n    }\n";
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
    for (size_t i = 0; i < tableCount(formula); ++i) {
        code += format("PLAIN_PARAMETERS(table%zu), ", i);
    }
    for (size_t i = 1; i < formula.outputTypes.size(); ++i) {
        code += format("PLAIN_PARAMETERS(dst%zu), ", i);
    }
    code += formula.constants.empty() ? "" : "__global const float* constants, ";
    code += "TARGET_PARAMETERS(dst),\n                    Frame frame, Parameters parameters) {\n";
    code += "    DECLARE_TILE(tile, dst);\n";
    if (formula.planes() > 0) {
        code += format("    __local Plane planes[%d];\n", formula.planes());
    }
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        code += format("    DECLARE_SOURCE(src%zu, %zu, %d, %d);\n", i, i,
                       CV_MAT_DEPTH(formula.sources[i].type),
                       formula.channelsOf(formula.sources[i].type));
    }
    code += declareTables(formula, [](size_t i) { return format("PLAIN(table%zu)", i); });
    code += "    barrier(CLK_LOCAL_MEM_FENCE);\n    Item item;\n";
    for (const Stage& stage : formula.stages) {
        code += writeStage(formula, stage);
    }
    return code + "    storeTile(tile);\n}\n";
}

std::string macrosOfBefore(const Formula& formula) {
    const int type = formula.sources.front().type;
    return format("#define RAW_DEPTH %d\n#define RAW_CHANNELS %d\n", CV_MAT_DEPTH(type),
                  CV_MAT_CN(type));
}

std::string writeBefore(const Formula& formula) {
    const auto fetch = [](const Instruction& value) {
        return value.op == Op::INPUT ? format("src0[%d]", value.channel) : "";
    };
    const Stage& stage = formula.stages.front();
    return "INLINE float4 before(const float4* src0, JointParameters parameters) {\n" +
           writeValues(stage, fetch) + "            return " + valueName(stage.results.front()) +
           ";\n}\n";
}

std::string macrosOfAfter(const Formula& formula) {
    // More rows keep more loads in flight, until the code grows long.
    const size_t instructions = formula.stages.front().code.size();
    std::string channels;
    for (size_t i = 1; i < formula.sources.size(); ++i) {
        channels +=
            format("AFTER_SOURCE == %zu ? %d : ", i, formula.channelsOf(formula.sources[i].type));
    }
    return format("#define MOST_AFTER_ROWS %d\n#define AFTER_CHANNELS (%s%d)\n",
                  instructions <= 16   ? 4
                  : instructions <= 48 ? 2
                                       : 1,
                  channels.c_str(), formula.channelsOf(formula.sources.front().type));
}

std::string writeAfter(const Formula& formula) {
    std::string code =
        "INLINE void after(Joint joint, Tile tile, Spot spot) {\n"
        "    const JointParameters parameters = joint.parameters;\n"
        "    __global const float* constants = joint.constants;\n";
    const size_t firstTable = formula.sources.size() - 1;
    code += declareTables(formula,
                          [&](size_t i) { return format("joint.images[%zu]", firstTable + i); });
    for (size_t i = 0; i < formula.sources.size(); ++i) {
        const int type = formula.sources[i].type;
        const int channels = formula.channelsOf(type);
        code += format(
            "    float4 src%zu[AFTER_ROWS * %d];\n    readOperand(joint, tile, spot, %zu, %d, %d, "
            "src%zu);\n",
            i, channels, i, CV_MAT_DEPTH(type), channels, i);
    }
    const auto fetch = [&](const Instruction& value) -> std::string {
        return value.op == Op::INPUT
                   ? format("src%d[row * %d + %d]", value.index,
                            formula.channelsOf(formula.sources[value.index].type), value.channel)
               : value.op == Op::COLUMN
                   ? "convert_float4(joint.origin.x + spot.at.x + (int4)(0, 1, 2, 3))"
               : value.op == Op::ROW ? "(float)(joint.origin.y + spot.at.y + row)"
                                     : "";
    };
    const auto store = [&](size_t output, int depth, int channels) {
        return format(
            "writePixels(joint.images[%zu], %d, %d, spot.at + (int2)(0, row), spot.end, result%zu)",
            firstTable + tableCount(formula) + output, depth, channels, output);
    };
    return code + "    UNROLL for (int row = 0; row < AFTER_ROWS; ++row) {\n" +
           writeValues(formula.stages.front(), fetch) + writeResults(formula, store) + "    }\n}\n";
}

}  // namespace cv::oclfilters
