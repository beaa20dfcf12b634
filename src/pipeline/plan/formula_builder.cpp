#include "pipeline/plan/formula_builder.hpp"

#include <algorithm>
#include <climits>

#include "core/geometry.hpp"
#include "graph/formulas.hpp"
#include "graph/text.hpp"
#include "pipeline/cpu/loops.hpp"

namespace cv::oclfilters {
namespace {

constexpr int UNUSED = INT_MAX;

struct Usage {
    int firstStage = UNUSED;
    bool isPlane = false;
    Size reach;  ///< How far from an output pixel the value is needed.
};

/// Such values are loaded anew by each stage that wants them.
bool isFetched(const Instruction& value) {
    return value.operands.empty() || value.op == Op::AT;
}

int deepestNesting(const std::vector<Instruction>& values, const std::vector<int>& outputs) {
    std::vector<int> nesting(values.size());
    for (size_t i = 0; i < values.size(); ++i) {
        for (const int operand : values[i].operands) {
            nesting[i] = std::max(nesting[i], nesting[operand] + (values[i].op == Op::AT ? 1 : 0));
        }
    }
    int deepest = 0;
    for (const int output : outputs) {
        deepest = std::max(deepest, nesting[output]);
    }
    return deepest;
}

/// Each value is computed as late as it can be, which keeps planes few and halos small.
std::vector<Usage> usageOf(const std::vector<Instruction>& values, const std::vector<int>& outputs,
                           int lastStage) {
    std::vector<Usage> usage(values.size());
    std::vector<int> lastReader(values.size());
    for (const int output : outputs) {
        usage[output].firstStage = lastReader[output] = lastStage;
    }
    for (int i = static_cast<int>(values.size()) - 1; i >= 0; --i) {
        Usage& own = usage[i];
        if (own.firstStage == UNUSED) {
            continue;
        }
        own.isPlane = own.isPlane || (!isFetched(values[i]) && lastReader[i] > own.firstStage);
        const bool isAt = values[i].op == Op::AT;
        for (const int operand : values[i].operands) {
            Usage& read = usage[operand];
            read.firstStage = std::min(read.firstStage, own.firstStage - (isAt ? 1 : 0));
            read.isPlane = read.isPlane || isAt;
            read.reach = larger(read.reach, own.reach + reachOf(values[i].offset));
            lastReader[operand] = std::max(lastReader[operand], own.firstStage);
        }
    }
    return usage;
}

/// Writes the code of one stage.
class StageWriter {
public:
    StageWriter(const std::vector<Instruction>& values, const std::vector<int>& planes,
                Stage& stage)
        : values_(values), planes_(planes), stage_(stage), places_(values.size(), UNUSED) {}

    /// Adds a value to the stage's code, and returns its place there. Its operands are either
    /// placed already, or fetched.
    int place(int value) {
        if (places_[value] == UNUSED) {
            Instruction instruction = values_[value];
            if (planes_[value] < stage_.firstPlane) {
                instruction = {Op::AT, {}, planes_[value]};
            } else if (instruction.op == Op::AT) {
                instruction.index = planes_[instruction.operands[0]];
                instruction.operands.clear();
            }
            for (int& operand : instruction.operands) {
                operand = place(operand);
            }
            places_[value] = static_cast<int>(stage_.code.size());
            stage_.code.push_back(std::move(instruction));
        }
        return places_[value];
    }

private:
    const std::vector<Instruction>& values_;
    const std::vector<int>& planes_;
    Stage& stage_;
    std::vector<int> places_;
};

void setMargins(std::vector<Stage>& stages) {
    for (auto reader = stages.rbegin(); reader != stages.rend(); ++reader) {
        for (const Instruction& instruction : reader->code) {
            if (instruction.op == Op::AT) {
                const auto writer = std::find_if(reader, stages.rend(), [&](const Stage& stage) {
                    return stage.firstPlane <= instruction.index;
                });
                writer->margin =
                    larger(writer->margin, reader->margin + reachOf(instruction.offset));
            }
        }
    }
}

}  // namespace

bool Formula::uses(Op op) const {
    return std::any_of(stages.begin(), stages.end(), [&](const Stage& stage) {
        return std::any_of(stage.code.begin(), stage.code.end(),
                           [&](const Instruction& instruction) { return instruction.op == op; });
    });
}

bool Formula::readsNeighbours() const {
    return std::any_of(sources.begin(), sources.end(),
                       [](const Operand& source) { return source.reach != Size(); }) ||
           planes() > 0;
}

int FormulaBuilder::add(const Expr& formula, const std::vector<int>& inputs,
                        std::map<const ExprNode*, int>& added) {
    const ExprNode& node = ExprNode::of(formula);
    if (node.action.op == Op::INPUT) {
        return inputs[node.action.index];
    }
    if (added.count(&node) == 0) {
        Instruction value{node.action.op};
        value.number = static_cast<float>(node.action.number);
        for (const Expr& operand : node.operands) {
            value.operands.push_back(add(operand, inputs, added));
        }
        added[&node] = add(std::move(value));
    }
    return added[&node];
}

int FormulaBuilder::add(Instruction value) {
    if (const std::optional<Expr> plainer = spelledOut(value.op)) {
        std::map<const ExprNode*, int> added;
        return add(*plainer, value.operands, added);
    }
    std::vector<float> numbers;
    for (const int operand : value.operands) {
        if (values_[operand].op == Op::NUMBER) {
            numbers.push_back(values_[operand].number);
        }
    }
    if (isArithmetic(value.op) && numbers.size() == value.operands.size()) {
        value = {Op::NUMBER, {}, 0, 0, {}, cpu::valueOf(value.op, value.index, numbers)};
    } else if (value.op == Op::PARAMETER) {
        const auto place =
            std::find(parameters_.begin(), parameters_.end(), value.index) - parameters_.begin();
        if (place == static_cast<ptrdiff_t>(parameters_.size())) {
            parameters_.push_back(value.index);
        }
        value.index = static_cast<int>(place);
    }
    std::vector<int> key{static_cast<int>(value.op),
                         value.index,
                         value.channel,
                         value.offset.x,
                         value.offset.y,
                         static_cast<int>(bitsOf(value.number))};
    key.insert(key.end(), value.operands.begin(), value.operands.end());
    std::transform(value.weights.begin(), value.weights.end(), std::back_inserter(key),
                   [](float weight) { return bitsOf(weight); });
    const auto [entry, isNew] = numbers_.emplace(std::move(key), static_cast<int>(values_.size()));
    if (isNew) {
        values_.push_back(std::move(value));
    }
    return entry->second;
}

int FormulaBuilder::at(int value, Point offset) {
    if (offset == Point()) {
        return value;
    }
    if (std::max(std::abs(offset.x), std::abs(offset.y)) <= planeReach_) {
        return add({Op::AT, {value}, 0, 0, offset});
    }
    Instruction far = values_[value];
    CV_Assert(far.op == Op::INPUT && far.offset == Point());
    far.offset = offset;
    return add(far);
}

int FormulaBuilder::sum(std::vector<int> values, const std::vector<double>& weights, float zero) {
    return add({Op::SUM, std::move(values), 0, 0, {}, zero, {weights.begin(), weights.end()}});
}

int FormulaBuilder::lookUp(int value, const std::vector<float>& entries) {
    const auto bitsAgree = [](float a, float b) { return bitsOf(a) == bitsOf(b); };
    // The channels of an image mostly share one table.
    if (constants_.size() < entries.size() ||
        !std::equal(entries.rbegin(), entries.rend(), constants_.rbegin(), bitsAgree)) {
        constants_.insert(constants_.end(), entries.begin(), entries.end());
    }
    const auto end = static_cast<int>(constants_.size());
    return add({Op::LOOK_UP_CONSTANT, {value}, end - static_cast<int>(entries.size()), end - 1});
}

void FormulaBuilder::finish(const std::vector<int>& outputs, Formula& formula) const {
    formula.constants = constants_;
    formula.parameters = parameters_;
    const int lastStage = deepestNesting(values_, outputs);
    const std::vector<Usage> usage = usageOf(values_, outputs, lastStage);
    std::vector<int> planes(values_.size(), UNUSED);
    int planeCount = 0;
    for (int number = 0; number <= lastStage; ++number) {
        Stage& stage = formula.stages.emplace_back();
        stage.firstPlane = planeCount;
        StageWriter writer(values_, planes, stage);
        for (int value = 0; value < static_cast<int>(values_.size()); ++value) {
            if (usage[value].firstStage != number) {
                continue;
            }
            const Instruction& instruction = values_[value];
            if (usage[value].isPlane) {
                stage.results.push_back(writer.place(value));
                planes[value] = planeCount++;
            } else if (!isFetched(instruction)) {
                writer.place(value);
            }
            if (instruction.op == Op::INPUT) {
                Size& reach = formula.sources[instruction.index].reach;
                reach = larger(reach, usage[value].reach + reachOf(instruction.offset));
            }
        }
        if (number == lastStage) {
            std::transform(outputs.begin(), outputs.end(), std::back_inserter(stage.results),
                           [&](int output) { return writer.place(output); });
        }
    }
    setMargins(formula.stages);
}

}  // namespace cv::oclfilters
