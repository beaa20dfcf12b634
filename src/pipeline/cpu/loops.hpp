#pragma once

#include <cstddef>

#include "pipeline/cpu/routine.hpp"

/// The SIMD loops of the CPU evaluator.
namespace cv::oclfilters::cpu {

/// The most floats that a step holds in registers at once, on any SIMD target. `runSteps` may round
/// its count up to a multiple of this, so that it has no tail.
constexpr int BLOCK_FLOATS = 128;

/// One channel of a table.
struct Entries {
    const uchar* first;
    size_t strideBytes;
    int count;
    int depth;
};

/// `places` has the first float of each instruction, and `tables` the entries of each look-up.
void runSteps(const std::vector<Step>& steps, float* const* places, const Entries* tables,
              size_t count);

/// Computes one operation of arithmetic on plain numbers. `index` is that of its Instruction.
float valueOf(Op op, int index, const std::vector<float>& operands);

/// Rounds the channels to the depth of `type`, and interleaves them.
void storeChannels(const float* const* channels, void* pixels, int type, size_t count);

}  // namespace cv::oclfilters::cpu
