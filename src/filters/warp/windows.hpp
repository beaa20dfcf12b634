#pragma once

#include <vector>

#include "filters/warp/locator.hpp"

namespace cv::oclfilters::cpu {

/// Samples a source at runs of positions. It first copies each pixel's window, as words that lie a
/// run apart, so that vectors can then take one pixel in each lane whatever the type.
class Windows {
public:
    /// The source has the sampler's border. Both must outlive this.
    Windows(const Sampler& sampler, const Source<Mat>& source);

    /// It may change the run's steps.
    void sample(PositionRun& run, int count, uchar* pixels, int outputType);

private:
    [[nodiscard]] bool seesOnlyBlanks(const PositionRun& run, int count) const;
    template <size_t TAPS, size_t WORDS>
    void copyWindows(PositionRun& run, int count);
    template <size_t BYTES>
    void copyPixels(const PositionRun& run, int count, uchar* pixels) const;
    void copyNearEdge(PositionRun& run, int i);
    void weighDoubles(const PositionRun& run, int count, double* pixels) const;

    /// The pixel that these whole-image coordinates show.
    [[nodiscard]] const uchar* pixelAt(int x, int y) const;

    const Sampler& sampler_;
    const Source<Mat>& source_;
    Axis across_;
    Axis down_;
    Mat blank_;
    Mat blankRun_;
    size_t rowWords_;
    std::vector<uint32_t> words_;
    std::vector<uint32_t> oneRow_;
    std::vector<uint32_t> blankRow_;
    Mat_<float> values_;
    std::vector<const float*> channels_;
};

}  // namespace cv::oclfilters::cpu
