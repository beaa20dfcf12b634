#pragma once

#include <cstddef>

#include "pipeline/plan/formula.hpp"

/// The SIMD loops of the CPU evaluator.
namespace cv::oclfilters::cpu {

/// `applyInstruction` rounds its count up to a multiple of this, at most, so that it has no tail.
constexpr int LOOP_FLOATS = 64;

/// Computes arithmetic or a SUM. `values` has the floats of each instruction of the stage, and
/// `result` may be those of an operand.
void applyInstruction(const Instruction& instruction, const float* const* values, float* result,
                      size_t count);

/// One channel of a table.
struct Entries {
    const uchar* first;
    size_t strideBytes;
    int count;
    int depth;
};

/// Takes the entry nearest to each place. It rounds its count up as `applyInstruction` does.
void lookUpNearest(const float* places, const Entries& entries, float* result, size_t count);

/// Rounds and interleaves.
void storeChannels(const float* const* channels, void* pixels, int type, size_t count);

}  // namespace cv::oclfilters::cpu
