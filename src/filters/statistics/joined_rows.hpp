#pragma once

#include "core/operation.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {

/// Lays rows of floats end to end in one image, because a kernel has room for only a few buffers
/// among its arguments.
class JoinedRows final : public Operation {
public:
    explicit JoinedRows(int numbers) : numbers_(numbers) {}

    [[nodiscard]] int outputType() const override { return CV_32F; }
    [[nodiscard]] Size outputSize(Size /*source*/) const override { return {numbers_, 1}; }
    [[nodiscard]] Rect needs(int /*source*/, Rect /*area*/) const override { return EVERYTHING; }
    [[nodiscard]] Access access(int /*source*/) const override { return Access::TABLE; }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        join(sources, target.pixels);
    }
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        join(sources, target.pixels);
    }

private:
    template <class Image>
    static void join(const Sources<Image>& rows, const Image& joined) {
        int left = 0;
        for (const Source<Image>& row : rows) {
            copyPixels(row.pixels, joined(Rect(left, 0, row.pixels.cols, 1)));
            left += row.pixels.cols;
        }
    }

    int numbers_;
};

}  // namespace cv::oclfilters
