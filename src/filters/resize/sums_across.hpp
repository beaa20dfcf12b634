#pragma once

#include <array>
#include <vector>

#include <opencv2/core.hpp>

#include "cpu/bordered_line.hpp"
#include "filters/resize/tap_table.hpp"

namespace cv::oclfilters::cpu {

/// The sums across of one band of outputs, for ROWS rows at a time.
///
/// Neighbouring outputs read at uneven distances, which plain loads cannot follow. If several
/// outputs read within one vector's width, a permutation brings their samples into the lanes.
/// Otherwise the lanes are the channels of one pixel, or else the rows, which all read alike.
template <class Sum>
struct SumsAcross {
    static constexpr int ROWS = 8;

    /// Where one output sample reads.
    struct Sample {
        int column;
        int output;
    };

    /// Neighbouring output samples that one vector computes. Each lane has the column that it reads
    /// and the output whose weights it takes, counted from those of the first sample.
    struct Group {
        size_t firstSample;
        std::array<int, MOST_LANES> columns;
        std::array<int, MOST_LANES> outputs;
    };

    /// Set `mayHoldNaN` if the source can hold NaN or infinity. Taps with a zero weight are then
    /// skipped, since zero times either is NaN.
    SumsAcross(const TapTable& taps, int pixelChannels, bool mayHoldNaN, bool gathered);

    /// Chooses the outputs. The rows of `columns` then have room for their span of source pixels.
    void setBand(Range outputs);

    /// Sums `columns` into ROWS rows that are `pitch` apart, and have room for a vector more.
    void compute(Sum* sums, size_t pitch);

    const TapTable& table;
    int channels;
    bool skipsZeros;
    /// Whether `columns` has only the taps of each output in turn, and not the whole span.
    bool isGathered;
    std::vector<Sample> samples;  ///< Padded to whole quads.
    std::vector<Group> groups;    ///< Empty if permutations do not pay.
    int columnCount = 0;          ///< Padded to whole quads.
    Mat_<Sum> columns;
    Mat_<Sum> transposed;

    /// Source rows to fetch during `compute`, when the memory would otherwise be idle.
    std::vector<const uchar*> upcoming;
    size_t upcomingBytes = 0;  ///< The length of each of those rows.
};

}  // namespace cv::oclfilters::cpu
