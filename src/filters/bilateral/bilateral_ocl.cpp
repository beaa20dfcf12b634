#include "core/geometry.hpp"
#include "filters/bilateral/bilateral.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void Bilateral::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();
    device::Variant variant(programs::BILATERAL, "bilateral");
    const int items = variant.groupSize(128).groupSize();
    const int pixels = std::min(32, items);
    const int itemsDown = items / pixels;
    const int side = std::min(2 * weights_.radius + 1, BLOCK_SIDE);
    // On an H100, bilateral9 takes 1380 us with 4 rows, and 1220 with 6 or 8.
    const int itemRows = device::rowsThatFit(6, [&](int rows) {
        const int window = roundUp(itemsDown * rows + side - 1, 8) * (pixels + side + 2);
        return window * channels * static_cast<int>(sizeof(float)) +
               device::tileBytes(depth, itemsDown * rows, pixels * channels);
    });
    const Size tile(pixels * channels, itemsDown * itemRows);

    variant.define("BLOCK_SIDE", side)
        .define("ONE_BLOCK", static_cast<int>(side < BLOCK_SIDE))
        .define("IS_COARSE", static_cast<int>(isCoarse_))
        .define("ITEM_ROWS", itemRows);
    device::describeSource(variant, sources.front(), false);
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(sources.front(), target.origin)
        .target(target.pixels)
        .value(weights_.radius)
        .value(finiteFloat(weights_.spaceScale))
        .value(finiteFloat(weights_.colourScale))
        .overTiles(tile);
}

}  // namespace cv::oclfilters
