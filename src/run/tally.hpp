#pragma once

#include <cstdint>

#include "core/operation.hpp"
#include "ocl/image.hpp"

namespace cv::oclfilters {

/// Measures its first source, and gives a small table of 64-bit counters. Its other sources are
/// tables too.
///
/// The counters are integers. So parts of the image can be counted apart and merged in any order,
/// which is how tiles and devices share the work without changing the answer.
class Tally : public Operation {
public:
    using Counter = uint64_t;
    /// OpenCL has atomic operations only on 32 bits, so a counter is stored as its two halves.
    static constexpr int COUNTER_TYPE = CV_32SC2;
    /// With more pixels, a sum of 24-bit values could overflow a counter.
    static constexpr double MAX_PIXELS = 0x1p40;

    [[nodiscard]] int outputType() const final { return COUNTER_TYPE; }
    [[nodiscard]] Rect needs(int /*source*/, Rect /*area*/) const final { return EVERYTHING; }
    [[nodiscard]] Access access(int source) const final {
        return source == 0 ? Access::WHOLE : Access::TABLE;
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const final;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const final;

    /// Fills the table with what this part of the first source holds.
    virtual void count(const Sources<Mat>& sources, Rect area, Mat table) const = 0;
    virtual void count(const Sources<device::Image>& sources, Rect area,
                       const device::Image& table) const = 0;

    /// Takes the table of one more part into the total, which starts as zeros.
    virtual void merge(const Mat& part, Mat total) const;
};

}  // namespace cv::oclfilters
