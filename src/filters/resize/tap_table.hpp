#pragma once

#include <memory>
#include <vector>

#include <opencv2/core.hpp>

#include "filters/resize/sampling.hpp"

namespace cv::oclfilters {

/// Taps as both backends read them. Every output has as many, padded with zero weights, and none
/// starts before the one to its left. In a reduction by two or more the padding may lie outside the
/// source, which keeps the steps even up to the edges.
class TapTable {
public:
    /// Longer sums would lose accuracy, and outgrow a device's local memory.
    static constexpr int MAX_TAPS = 64;

    /// A table with no more than this has all its taps inside the source.
    static constexpr int FEW_TAPS = 4;

    static constexpr int MANY_BITS = 24;

    explicit TapTable(const Taps& taps);

    [[nodiscard]] int length() const { return length_; }
    [[nodiscard]] int taps() const { return words_.rows - 1; }

    /// A row of ints with each output's first source pixel, and then a row of floats for each tap.
    [[nodiscard]] const Mat& words() const { return words_; }
    [[nodiscard]] const int* first() const { return words_.ptr<int>(); }
    [[nodiscard]] const float* weights(int tap) const { return words_.ptr<float>(tap + 1); }

    /// The source pixels under the taps of these outputs, padding included.
    [[nodiscard]] Range span(Range outputs) const {
        return {first()[outputs.start], first()[outputs.end - 1] + taps()};
    }
    [[nodiscard]] Range needs(Range outputs) const {
        return span(outputs) & Range(0, sourceLength_);
    }

    /// These two test the scale factor, not the lengths, which are rounded.
    [[nodiscard]] bool keepsOrGrows() const { return step_ <= 1; }
    [[nodiscard]] bool grows() const { return step_ < 1; }

    /// How far the first tap moves from one output to the next.
    [[nodiscard]] int leastStep() const { return leastStep_; }
    [[nodiscard]] int mostStep() const { return mostStep_; }

    /// How many bits every weight has after the point. MANY_BITS if they have more, or one is
    /// negative.
    [[nodiscard]] int fractionBits() const { return fractionBits_; }

    /// The outputs around the middle one that have its weights, and lie mostStep() apart.
    [[nodiscard]] Range evenRun() const { return evenRun_; }

    /// The most that the first tap moves over this many steps from one output to the next.
    [[nodiscard]] int advance(int steps) const;

    /// How many neighbouring outputs always have their first taps within this many source pixels.
    [[nodiscard]] int outputsWithin(int pixels) const;

private:
    void measureSteps();
    void findEvenRun();

    Mat words_;
    int sourceLength_;
    int length_;
    int leastStep_ = INT_MAX;
    int mostStep_ = 0;
    int fractionBits_;
    Range evenRun_;
    double step_;
    double jitter_ = 0;  ///< How far the first tap can run ahead of its steps.
};

/// The tables to apply in turn. There is one, unless outputs have more than MAX_TAPS: the earlier
/// tables then give partial sums. Recent ones are kept, since a table takes longer to make than to
/// apply.
std::vector<std::shared_ptr<const TapTable>> tablesFor(const Sampling& sampling);

}  // namespace cv::oclfilters
