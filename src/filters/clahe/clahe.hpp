#pragma once

#include "core/arguments.hpp"
#include "core/sequence.hpp"

namespace cv::oclfilters {

/// Looks up each sample in the tables of the four nearest cells, and blends the entries, in
/// imgproc's order and with no fused multiply-add. The second source has a row with a table for
/// each cell and channel.
class CellBlend final : public Operation {
public:
    CellBlend(Size grid, Size cell, int type)
        : grid_(grid),
          cellsPerPixel_(1.0F / static_cast<float>(cell.width),
                         1.0F / static_cast<float>(cell.height)),
          type_(type) {}

    [[nodiscard]] int outputType() const override { return type_; }
    [[nodiscard]] Joints joints() const override { return {false, Joints::SAMPLES}; }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return source == 0 ? area : EVERYTHING;
    }
    [[nodiscard]] Access access(int source) const override {
        return source == 0 ? Access::ALONG_AXES : Access::TABLE;
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    Size grid_;
    Size2f cellsPerPixel_;
    int type_;
};

/// Refuses a grid that is empty, or whose tables would be too large for an image of this type.
void checkGrid(const Arguments& arguments, const char* name, Size grid, int type);

/// `type` is of 8U or 16U.
Sequence clahePasses(Size size, int type, double clipLimit, Size grid);

}  // namespace cv::oclfilters
