#pragma once

#include "cpu/channels.hpp"
#include "filters/colour/conversion.hpp"

namespace cv::oclfilters::cpu {

/// Converts runs of pixels whose channels lie apart, and packs the results.
class ColourRows {
public:
    /// The channels of this many pixels stay in the first-level cache.
    static constexpr int RUN = 512;

    /// The conversion is not GRAY, and must outlive this.
    explicit ColourRows(const Conversion& conversion);

    /// Each channel has room for RUN samples, and may be read to its end.
    void convert(const std::array<const void*, 4>& channels, void* pixels, int count);

private:
    const Conversion& conversion_;
    ChannelRows results_;
    Mat opaque_;
};

}  // namespace cv::oclfilters::cpu
