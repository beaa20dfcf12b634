#pragma once

#include <array>
#include <vector>

#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters::cpu {

/// One step of the CPU's evaluator, which holds the values of a block of pixels in vector
/// registers. A chain of operations passes its value on in those registers, and stores only what is
/// read again later.
///
/// A place is where the values of an instruction lie in memory, and has that instruction's number.
struct Step {
    enum Kind {
        STORE,        ///< Stores the held value in its first place.
        START_SUM,    ///< Holds `number`.
        ADD_TAP,      ///< Adds `number` times its first place, rounded once.
        END_SUM,      ///< Adds `number`.
        ADD_PRODUCT,  ///< Adds the product of its two operands, which is rounded first.
        SUBTRACT_PRODUCT,
        TO_8U,
        TO_16U,
        TO_16S,
        /// The operations of Op count from here. Those that need all the registers for themselves
        /// are calls: they hold nothing, and write to their last place.
        FIRST_OP
    };

    /// Where each operand comes from.
    enum Operand { HELD, PLACE, SAME_EVERYWHERE, OPERAND_KINDS };

    int code;  ///< See codeOf.
    std::array<int, 3> places{};
    float number = 0;
    bool isCall = false;
};

constexpr int kindOf(Op op) {
    return Step::FIRST_OP + static_cast<int>(op);
}

/// Packs a step's kind and the kinds of its operands into one number, so that choosing its code
/// takes a single jump.
constexpr int codeOf(int kind, int a = Step::HELD, int b = Step::HELD, int c = Step::HELD) {
    return ((kind * Step::OPERAND_KINDS + a) * Step::OPERAND_KINDS + b) * Step::OPERAND_KINDS + c;
}

/// A stage as steps. It is made once for a plan.
struct Routine {
    static constexpr int NO_ROOM = -1;

    /// What is the same for every pixel is computed once, into a single block.
    std::vector<bool> isUniform;
    std::vector<Step> once;
    std::vector<Step> eachBlock;

    std::vector<int> fetched;  ///< The instructions that read pixels or coordinates.
    /// The block or the chunk of scratch that each place uses. A chunk is reused after its last
    /// reader.
    std::vector<int> rooms;
    int blocks = 0;
    int chunks = 0;

    static Routine of(const Stage& stage);
};

}  // namespace cv::oclfilters::cpu
