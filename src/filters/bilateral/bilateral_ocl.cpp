#include "filters/bilateral/bilateral.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void Bilateral::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();
    const int items = std::min(128, device::Stream::current().limits().groupSize);
    const int pixels = std::min(32, items);
    const int itemsDown = items / pixels;
    const int itemRows = device::rowsThatFit(4, [&](int rows) {
        const int window = (itemsDown * rows + BLOCK_SIDE - 1) * (pixels + BLOCK_SIDE - 1);
        return window * channels * static_cast<int>(sizeof(float)) +
               device::tileBytes(depth, itemsDown * rows, pixels * channels);
    });
    const Size tile(pixels * channels, itemsDown * itemRows);

    device::Variant variant(programs::BILATERAL, "bilateral");
    variant.groupSize(pixels * itemsDown)
        .divideExactly()
        .define("BLOCK_SIDE", BLOCK_SIDE)
        .define("ITEM_ROWS", itemRows);
    device::describeSource(variant, sources.front(), false);
    device::describeTile(variant, depth, tile, tile.width);
    device::Launch(variant)
        .source(sources.front(), target.origin)
        .target(target.pixels)
        .value(weights_.radius)
        .value(static_cast<float>(weights_.spaceScale))
        .value(static_cast<float>(weights_.colourScale))
        .overTiles(tile);
}

}  // namespace cv::oclfilters
