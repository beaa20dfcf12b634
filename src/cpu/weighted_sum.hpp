#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/prefetch.hpp"

namespace cv::oclfilters::cpu {

/// The inner loop of every linear filter: out[i] = delta + the sum of weights[k] * rows[k][i].
///
/// The order is part of the result. The taps of a block form one chain of fused multiply-adds that
/// starts from zero, and each block's sum is then added to a total that starts from delta.
template <class Sum>
struct WeightedSum {
    std::vector<const void*> rows;
    std::vector<Sum> weights;
    std::vector<size_t> blockEnds;  ///< One past each block's last tap.
    Sum delta = 0;
    int fractionBits = 0;  ///< Integer sums may have this many bits after the point.
    Upcoming upcoming{};

    /// A sum over `weights` in blocks of `blockTaps`, whose rows are still to be set.
    static WeightedSum inBlocks(const std::vector<double>& weights, size_t blockTaps) {
        WeightedSum sum{
            std::vector<const void*>(weights.size()), {weights.begin(), weights.end()}, {}};
        for (size_t end = blockTaps; end < weights.size(); end += blockTaps) {
            sum.blockEnds.push_back(end);
        }
        sum.blockEnds.push_back(weights.size());
        return sum;
    }
};

/// Computes `count` samples. With float sums, `rowDepth` or `outDepth` is 32F and neither is 64F.
void evaluate(const WeightedSum<float>& sum, int rowDepth, void* out, int outDepth, size_t count);
void evaluate(const WeightedSum<double>& sum, int rowDepth, void* out, int outDepth, size_t count);

/// The same from 8U rows to 16S, or from 16S rows to 8U or 16S, for sums that fit 16 bits. With
/// `fractionBits`, the sums are unsigned, and are rounded to 8U.
void evaluate(const WeightedSum<int16_t>& sum, int rowDepth, void* out, int outDepth, size_t count);

}  // namespace cv::oclfilters::cpu
