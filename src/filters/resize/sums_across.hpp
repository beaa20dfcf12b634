#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "filters/resize/tap_table.hpp"

namespace cv::oclfilters::cpu {

/// The sums across of one band of outputs, for ROWS rows at a time.
///
/// Neighbouring outputs read at uneven distances, which vectors cannot follow. But the rows all
/// read alike, so they are transposed and become the lanes.
template <class Sum>
struct SumsAcross {
    static constexpr int ROWS = 8;

    /// Where one output sample reads.
    struct Sample {
        int column;
        int output;
    };

    /// `mayHoldNaN` covers infinities too. Either must be kept from a zero weight.
    SumsAcross(const TapTable& taps, int pixelChannels, bool mayHoldNaN, bool gathered);

    /// Chooses the outputs. The rows of `columns` then have room for their span of source pixels.
    void setBand(Range outputs);

    /// Sums `columns` into ROWS rows that are `pitch` apart, and have room for four samples more.
    void compute(Sum* sums, size_t pitch);

    const TapTable& table;
    int channels;
    bool skipsZeros;
    bool isGathered;  ///< The columns have only the taps of each output in turn, and not the whole
                      ///< span.
    std::vector<Sample> samples;  ///< Padded to whole quads.
    int columnCount = 0;          ///< The same.
    Mat_<Sum> columns;
    Mat_<Sum> transposed;

    /// Source rows to fetch during `compute`, when the memory would otherwise be idle.
    std::vector<const uchar*> upcoming;
    size_t upcomingBytes = 0;  ///< Of each.
};

}  // namespace cv::oclfilters::cpu
