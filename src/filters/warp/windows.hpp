#pragma once

#include <vector>

#include "cpu/bordered_line.hpp"
#include "filters/warp/window_words.hpp"

namespace cv::oclfilters::cpu {

/// Samples a source at runs of positions.
class Windows {
public:
    /// The source has the sampler's border. Both must outlive this.
    Windows(const Sampler& sampler, const Source<Mat>& source);

    /// It may change the run's steps.
    void sample(PositionRun& run, int count, uchar* pixels, int outputType);

private:
    /// The positions whose windows can be read straight from the source, with no border.
    [[nodiscard]] Rect directArea(int middleRow) const;

    // These copy windows into `words_`. A window of one pixel goes straight to `pixels`.
    void copyDirectly(Rect direct, Range range, uchar* pixels);
    void copyThroughBorder(PositionRun& run, Range range, uchar* pixels);
    void copyNearEdge(PositionRun& run, int i);

    void weighDoubles(const PositionRun& run, int count, double* pixels) const;

    /// The pixel that these whole-image coordinates show.
    [[nodiscard]] const uchar* pixelAt(int x, int y) const;

    /// Where each window starts, in bytes from the first of the direct area. It is zero outside it.
    alignas(VECTOR_BYTES) std::array<int, PositionRun::LENGTH> offsets_{};
    const Sampler& sampler_;
    const Source<Mat>& source_;
    Axis across_;
    Axis down_;
    Mat blank_;
    Mat blankRun_;
    WindowWords words_;
    std::vector<uint32_t> oneRow_;
    std::vector<uint32_t> blankRow_;
    Mat_<float> values_;
    std::vector<const float*> channels_;
};

}  // namespace cv::oclfilters::cpu
