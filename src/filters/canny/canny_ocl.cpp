#include "filters/canny/canny.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void Ridges::mark(const Source<device::Image>& dx, const Source<device::Image>& dy,
                  const Target<device::Image>& target) const {
    // At this width, with a quad on either side, each work-item has at most one column of quads.
    constexpr int WIDTH = 496;
    constexpr int WINDOW_ROW_BYTES = (WIDTH + 8) * 5;
    const Size tile(WIDTH, device::rowsThatFit(channels_ == 1 ? 8 : 2, [](int rows) {
                        return (rows + 2) * WINDOW_ROW_BYTES +
                               device::tileBytes(CV_8U, rows, WIDTH);
                    }));
    device::Variant variant(programs::RIDGES, "ridges");
    variant.groupSize(128)
        .define("IS_EUCLIDEAN", static_cast<int>(isEuclidean_))
        .define("FROM_PIXELS", static_cast<int>(dx.pixels.depth() == CV_8U));
    device::describeSource(variant, dx,
                           device::isAligned(dx, target.origin.x, channels_) &&
                               device::isAligned(dy, target.origin.x, channels_));
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(dx, target.origin)
        .source(dy, target.origin)
        .target(target.pixels)
        .value(limits_)
        .value(image_.size())
        .overTiles(tile);
}

void Hysteresis::compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const {
    enum Stage { PLANT, JOIN, KEEP };
    if (Size2d(size_).area() >= UINT32_MAX) {
        CV_Error(Error::StsOutOfRange, "the kernels of Canny take fewer than 2^32 pixels");
    }
    const Source<device::Image> marks = sources.front().withBorder(BORDER_CONSTANT);
    const device::Scratch parents(size_, CV_32S);
    // The kernel packs a column's rows into a byte, and its lists must fit 16 KB of local memory.
    const Size tile(256, 8);
    for (const Stage stage : {PLANT, JOIN, KEEP}) {
        const Target<device::Image> own =
            stage == KEEP ? target : Target<device::Image>{marks.pixels, {}};
        device::Variant variant(programs::HYSTERESIS, "hysteresis");
        variant.groupSize(128).define("STAGE", stage);
        device::describeSource(variant, marks, device::isAligned(marks, own.origin.x, 1));
        device::describeTile(variant, target.pixels, tile, tile.width);
        device::Launch(variant)
            .source(marks, own.origin)
            .buffer(parents.image().buffer)
            .target(own.pixels)
            .overTiles(tile);
    }
}

}  // namespace cv::oclfilters
