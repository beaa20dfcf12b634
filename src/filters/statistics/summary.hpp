#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/operation.hpp"

namespace cv::oclfilters {

/// Turns a tally's counters into a statistic or a table. opencl/statistics/summaries.cl has the
/// arithmetic of both backends.
class Summary final : public Operation {
public:
    /// Unless it says otherwise, a kind gives one row of floats, with a number for each channel.
    enum class Kind {
        MINIMUM,  ///< MINIMUM and MAXIMUM read extremes.
        MAXIMUM,
        MEAN,  ///< MEAN and DEVIATION read sums, and for floats the extremes too.
        DEVIATION,
        RANK,            ///< This one and all that follow read counts.
        RANK_HIGH_BITS,  ///< Gives two counters for each channel: the bin, and the rank within it.
        RANK_LOW_BITS,   ///< Also reads the two counters of RANK_HIGH_BITS.
        OTSU,
        TRIANGLE,
        LEVELS,          ///< Gives a table for lut, with the image's channels.
        CLIPPED_LEVELS,  ///< Gives a row with a table for each row of counts.
        HISTOGRAM        ///< Gives what the function histogram does.
    };

    struct Settings {
        uint64_t fractionHigh = 0;
        uint64_t fractionLow = 0;
        uint64_t clipLimit = 0;
        float levelsPerSample = 0;
        int entries = 0;

        static Settings ofPercentile(double percent);
    };

    /// `type` is that of the image that was counted. For a histogram of 8U, `edges` has the first
    /// value of each bin, and then one past the last bin's values.
    Summary(Kind kind, int type, Settings settings, std::vector<float> edges = {0})
        : kind_(kind), type_(type), settings_(settings), edges_(std::move(edges)) {}
    Summary(Kind kind, int type);

    [[nodiscard]] int outputType() const override;
    [[nodiscard]] Size outputSize(Size counts) const override;
    [[nodiscard]] Rect needs(int /*source*/, Rect /*area*/) const override { return EVERYTHING; }
    [[nodiscard]] Access access(int /*source*/) const override { return Access::TABLE; }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    /// The bytes from one row's output to the next's, and from one of its entries to the next.
    [[nodiscard]] std::array<uint64_t, 2> strides(size_t step) const;

    Kind kind_;
    int type_;
    Settings settings_;
    std::vector<float> edges_;
};

}  // namespace cv::oclfilters
