#include "pipeline/cpu/routine.hpp"

#include <algorithm>
#include <utility>

namespace cv::oclfilters::cpu {
namespace {

constexpr int NOTHING = -1;

bool isCall(Op op) {
    return op == Op::EXP || op == Op::LOG || op == Op::POW || op == Op::TO_HALF ||
           op == Op::LOOK_UP || op == Op::LOOK_UP_CONSTANT;
}

/// The order in which to run the instructions that compute. Where possible, each comes right after
/// its last operand.
std::vector<int> inChains(const Stage& stage) {
    std::vector<int> order;
    std::vector<size_t> visited(stage.code.size());
    std::vector<bool> isListed(stage.code.size());
    // This keeps its own stack instead of recursing, since a sum over a window is a chain of
    // thousands of nodes.
    std::vector<int> pending(stage.results.rbegin(), stage.results.rend());
    while (!pending.empty()) {
        const int value = pending.back();
        const std::vector<int>& operands = stage.code[value].operands;
        if (visited[value] < operands.size()) {
            pending.push_back(operands[visited[value]++]);
            continue;
        }
        pending.pop_back();
        if (!operands.empty() && !isListed[value]) {
            isListed[value] = true;
            order.push_back(value);
        }
    }
    return order;
}

class StepWriter {
public:
    StepWriter(const Stage& stage, const std::vector<bool>& isUniform)
        : code_(stage.code), isUniform_(isUniform), readers_(code_.size()) {
        for (const Instruction& instruction : code_) {
            for (const int operand : instruction.operands) {
                ++readers_[operand];
            }
        }
        for (const int result : stage.results) {
            ++readers_[result];
        }
    }

    std::vector<Step> write(const std::vector<int>& order) {
        for (auto value = order.begin(); value != order.end(); ++value) {
            const bool isFused = value + 1 != order.end() && addsProduct(*value, value[1]);
            value += isFused ? 1 : 0;
            if (!isFused) {
                compute(*value);
            }
        }
        release({});
        held_ = NOTHING;
        return std::exchange(steps_, {});
    }

private:
    /// Stores the held value, unless all its readers are among these operands of the next step.
    void release(const std::vector<int>& taken) {
        if (held_ != NOTHING && readers_[held_] > std::count(taken.begin(), taken.end(), held_)) {
            steps_.push_back({codeOf(Step::STORE), {held_}});
        }
    }

    Step& add(int kind, const std::vector<int>& operands) {
        std::array<int, 3> from{};
        std::array<int, 3> places{};
        for (size_t i = 0; i < operands.size(); ++i) {
            from[i] = operands[i] == held_      ? Step::HELD
                      : isUniform_[operands[i]] ? Step::SAME_EVERYWHERE
                                                : Step::PLACE;
            places[i] = operands[i];
        }
        return steps_.emplace_back(Step{codeOf(kind, from[0], from[1], from[2]), places});
    }

    /// Takes `held + a * b` as one step, which is how people write a weighted sum.
    bool addsProduct(int product, int sum) {
        const Instruction& next = code_[sum];
        const bool follows = next.operands == std::vector{held_, product};
        const bool adds =
            next.op == Op::ADD && (follows || next.operands == std::vector{product, held_});
        if (code_[product].op != Op::MULTIPLY || readers_[product] > 1 ||
            !(adds || (next.op == Op::SUBTRACT && follows))) {
            return false;
        }
        const std::vector<int>& factors = code_[product].operands;
        release({held_, factors[0], factors[1]});
        add(adds ? Step::ADD_PRODUCT : Step::SUBTRACT_PRODUCT, factors);
        held_ = sum;
        return true;
    }

    void compute(int value) {
        const Instruction& instruction = code_[value];
        const std::vector<int>& operands = instruction.operands;
        const Op op = instruction.op;
        if (isCall(op)) {
            release({});
            held_ = NOTHING;
            Step& call = add(kindOf(op), {operands.front(), operands.back()});
            call.places[2] = value;
            call.isCall = true;
            return;
        }
        if (op == Op::SUM) {
            release({});
            held_ = NOTHING;
            add(Step::START_SUM, {}).number = instruction.number;
            for (size_t tap = 0; tap < operands.size(); ++tap) {
                add(Step::ADD_TAP, {operands[tap]}).number = instruction.weights[tap];
            }
            add(Step::END_SUM, {}).number = instruction.number;
        } else {
            const int depth = instruction.index;
            release(operands);
            add(op != Op::TO_DEPTH ? kindOf(op)
                : depth == CV_8U   ? Step::TO_8U
                : depth == CV_16U  ? Step::TO_16U
                                   : Step::TO_16S,
                operands);
        }
        held_ = value;
    }

    const std::vector<Instruction>& code_;
    const std::vector<bool>& isUniform_;
    std::vector<int> readers_;
    std::vector<Step> steps_;
    int held_ = NOTHING;
};

/// The place that a step writes, if it writes one.
int placeWrittenBy(const Step& step) {
    return step.code == codeOf(Step::STORE) ? step.places[0]
           : step.isCall                    ? step.places[2]
                                            : NOTHING;
}

void assignChunks(const Stage& stage, Routine& routine) {
    const std::vector<Step>& steps = routine.eachBlock;
    // A step's unused places are 0, which only keeps place 0 alive a little longer.
    std::vector<size_t> lastUse(stage.code.size());
    for (size_t i = 0; i < steps.size(); ++i) {
        for (const int place : steps[i].places) {
            lastUse[place] = i;
        }
    }
    for (const int result : stage.results) {
        lastUse[result] = steps.size();
    }
    for (const int value : routine.fetched) {
        routine.rooms[value] = stage.code[value].op == Op::AT ? Routine::NO_ROOM : routine.chunks++;
    }
    std::vector<int> idle;
    for (size_t i = 0; i < steps.size(); ++i) {
        if (const int written = placeWrittenBy(steps[i]); written != NOTHING) {
            routine.rooms[written] = idle.empty() ? routine.chunks++ : idle.back();
            idle.resize(std::max<size_t>(idle.size(), 1) - 1);
        }
        for (const int place : steps[i].places) {
            if (lastUse[place] == i && !routine.isUniform[place] &&
                routine.rooms[place] != Routine::NO_ROOM) {
                idle.push_back(routine.rooms[place]);
                lastUse[place] = steps.size();
            }
        }
    }
}

}  // namespace

Routine Routine::of(const Stage& stage) {
    Routine routine;
    for (const Instruction& instruction : stage.code) {
        const Op op = instruction.op;
        const std::vector<int>& operands = instruction.operands;
        const bool isUniform =
            operands.empty() ? op == Op::NUMBER || op == Op::PARAMETER || op == Op::STATISTIC
                             : std::all_of(operands.begin(), operands.end(),
                                           [&](int operand) { return routine.isUniform[operand]; });
        if (operands.empty() && !isUniform) {
            routine.fetched.push_back(static_cast<int>(routine.rooms.size()));
        }
        routine.isUniform.push_back(isUniform);
        routine.rooms.push_back(isUniform ? routine.blocks++ : NO_ROOM);
    }
    std::vector<int> order = inChains(stage);
    const auto varying = std::stable_partition(order.begin(), order.end(),
                                               [&](int value) { return routine.isUniform[value]; });
    StepWriter writer(stage, routine.isUniform);
    routine.once = writer.write({order.begin(), varying});
    routine.eachBlock = writer.write({varying, order.end()});
    assignChunks(stage, routine);
    return routine;
}

}  // namespace cv::oclfilters::cpu
