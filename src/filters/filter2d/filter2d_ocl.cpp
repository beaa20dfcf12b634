#include "filters/filter2d/filter2d.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

/// Takes the columns that hold only zeros off both sides of a block.
Rect withoutZeroColumns(const Mat_<double>& weights, Rect block) {
    const auto isZero = [&](int x) {
        for (int y = block.y; y < block.br().y; ++y) {
            if (weights(y, x) != 0) {
                return false;
            }
        }
        return true;
    };
    for (; block.width > 0 && isZero(block.x); --block.width) {
        ++block.x;
    }
    while (block.width > 0 && isZero(block.br().x - 1)) {
        --block.width;
    }
    return block;
}

/// opencl/filter2d/filter2d_large.cl describes the table.
void appendBlock(const Mat_<double>& weights, Rect block, std::vector<float>& table) {
    const Rect2f place = block;
    table.insert(table.end(), {place.x, place.y, place.width, place.height});
    for (int x = block.x; x < block.br().x; ++x) {
        for (int y = block.y; y < block.y + Filter2D::BLOCK_SIDE; ++y) {
            table.push_back(y < block.br().y ? static_cast<float>(weights(y, x)) : 0);
        }
    }
}

}  // namespace

void Filter2D::compute(const Sources<device::Image>& sources,
                       const Target<device::Image>& target) const {
    if (isSmall()) {
        launchSmall(sources.front(), target);
    } else {
        launchLarge(sources.front(), target);
    }
}

void Filter2D::launchSmall(const Source<device::Image>& source,
                           const Target<device::Image>& target) const {
    // The tile and its halo, of at most 6 quads, take one quad per work-item.
    const int groupSize = 128;
    const int windowWidth = 4 * groupSize;
    const int depth = target.pixels.depth();
    const auto inputBytes = static_cast<int>(gray_ ? sizeof(float) : source.pixels.elemSize1());
    // The fastest shapes on an H100, for sharpen_8UC3 and gray_sharpen_8UC4.
    const int rowsOfWideInput = gray_ ? 6 : 8;
    Size tile(windowWidth - 32, inputBytes == 1 ? 16 : rowsOfWideInput);
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        return (rows + size().height - 1) * windowWidth * inputBytes +
               device::tileBytes(depth, rows, tile.width);
    });

    device::Variant variant(programs::FILTER2D_SMALL, "filter2D");
    variant.groupSize(groupSize)
        .define("TO_GRAY", static_cast<int>(gray_.has_value()))
        .define("ITEM_QUADS", std::min(inputBytes == 1 ? 4 : 1, tile.height))
        .define("TAPS_X", size().width)
        .define("TAPS_Y", size().height)
        .define("ANCHOR_X", kernel_.anchor.x);
    device::describeSource(
        variant, source,
        device::isAligned(source, target.origin.x, gray_ ? source.pixels.channels() : 1));
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::describeDelta(variant, kernel_.delta, depth);

    device::Launch(variant)
        .source(source, target.origin)
        .target(target.pixels)
        .weights(kernel_.weights[0], size().area(), size().area())
        .value(kernel_.anchor.y)
        .value(static_cast<float>(kernel_.delta))
        .value(gray_ ? gray_->floats() : Vec4f())
        .overTiles(tile);
}

void Filter2D::launchLarge(const Source<device::Image>& source,
                           const Target<device::Image>& target) const {
    // A kernel of nothing but zeros keeps them, so that there is a block to sum.
    const bool skipsZeros =
        maySkipZeros(source.pixels.depth()) && countNonZero(kernel_.weights) > 0;
    std::vector<float> table;
    int blockCount = 0;
    for (int top = 0; top < size().height; top += BLOCK_SIDE) {
        for (const Rect whole : blocksFrom(top)) {
            const Rect block = skipsZeros ? withoutZeroColumns(kernel_.weights, whole) : whole;
            if (!block.empty()) {
                appendBlock(kernel_.weights, block, table);
                ++blockCount;
            }
        }
    }

    device::Variant variant(programs::FILTER2D_LARGE, "filter2D");
    variant.groupSize(128)
        .define("TO_GRAY", static_cast<int>(gray_.has_value()))
        .define("BLOCK_SIDE", BLOCK_SIDE)
        .define("ONE_BLOCK_ROW", static_cast<int>(size().height <= BLOCK_SIDE))
        .define("BLOCK_ROWS", std::min(size().height, BLOCK_SIDE));
    const int width = variant.groupSize();
    const int windowWidth = roundUp(width + (BLOCK_SIDE - 1) * target.pixels.channels(), 4);
    const Size tile(width, device::rowsThatFit(32, [&](int rows) {
                        return (rows + BLOCK_SIDE - 1) * windowWidth *
                                   static_cast<int>(sizeof(float)) +
                               device::tileBytes(target.pixels.depth(), rows, width);
                    }));
    device::describeSource(variant, source, false);
    device::describeTile(variant, target.pixels, tile, tile.width);

    device::Launch(variant)
        .source(source, target.origin)
        .target(target.pixels)
        .table(table)
        .value(blockCount)
        .value(kernel_.anchor)
        .value(static_cast<float>(kernel_.delta))
        .value(gray_ ? gray_->floats() : Vec4f())
        .overTiles(tile);
}

}  // namespace cv::oclfilters
