#include "filters/gaussian/multirate.hpp"

#include "cpu/strips.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

int cellTypeFor(int type) {
    return CV_MAKETYPE(CV_MAT_DEPTH(type) == CV_64F ? CV_64F : CV_32F, CV_MAT_CN(type));
}

}  // namespace

Multirate::Multirate(Grid grid, Separable::Kernel cellKernel, int outputType)
    : grid_(std::move(grid)),
      cellBlur_(std::move(cellKernel), cellTypeFor(outputType)),
      outputType_(outputType) {}

Size Multirate::reach() const {
    const Size cells = cellBlur_.reach();
    return {(cells.width + grid_.x.span()) * grid_.x.factor() - 1,
            (cells.height + grid_.y.span()) * grid_.y.factor() - 1};
}

Leases Multirate::scratch(Size target) const {
    const Size blurred(target.width / grid_.x.factor() + grid_.x.span() + 1,
                       target.height / grid_.y.factor() + grid_.y.span() + 1);
    const Size cells = blurred + cellBlur_.reach() * 2 + Size(3, 0);
    return Leases::of(cells, cellBlur_.outputType(), 2) +
           (grid_.scratchToDecimate(cells, cellBlur_.outputType()) | cellBlur_.scratch(blurred));
}

template <class Image>
void Multirate::computeSteps(const Source<Image>& source, const Target<Image>& target) const {
    const Rect blurredArea = grid_.cellsOver(target.area());
    const Rect cellArea = expanded(blurredArea, cellBlur_.reach());
    // The blur's kernel reads whole quads, and is slow where one crosses the buffer's edge.
    const Size paddedSize = cellArea.size() + Size(3, 0);
    const Temporary<Image> cells(paddedSize, cellBlur_.outputType());
    const Temporary<Image> blurred(blurredArea.size(), cellBlur_.outputType());

    grid_.decimate(source, {cells.image()(Rect(Point(), cellArea.size())), cellArea.tl()});
    // The cells already cover the border, so the blur treats them as an image of their own.
    cellBlur_.compute({{cells.image(), Point(), paddedSize, BORDER_REPLICATE}},
                      {blurred.image(), blurredArea.tl() - cellArea.tl()});
    grid_.interpolate(blurred.image(), target);
}

void Multirate::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // Strips keep the cells few and in cache, but each decimates its own halo. A coarse grid has
    // few cells anyway, so unless the image is very tall, all threads work on each step together.
    constexpr int COARSE_CELL_PIXELS = 36;
    const int stripRows = std::max(8 * reach().height, 1);
    if (alignment().area() >= COARSE_CELL_PIXELS &&
        target.pixels.rows / stripRows < 2 * getNumThreads()) {
        computeSteps(sources.front(), target);
        return;
    }
    cpu::forEachStrip(target, stripRows,
                      [&](const Target<Mat>& strip) { computeSteps(sources.front(), strip); });
}

void Multirate::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    computeSteps(sources.front(), target);
}

}  // namespace cv::oclfilters
