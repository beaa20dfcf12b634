#pragma once

#include "core/geometry.hpp"
#include "ocl/launch.hpp"

namespace cv::oclfilters::device {

/// Describes a kernel that includes opencl/common/key_window.cl, and returns its tile.
inline Size describeKeyWindow(Variant& variant, const Source<Image>& source, const Image& target,
                              Size taps) {
    const auto sampleBytes = static_cast<int>(source.pixels.elemSize1());
    // The window of one row of outputs must fit a small device.
    constexpr int MOST_BYTES = 10 << 10;
    const int columns = std::min(512, roundDown(MOST_BYTES / (taps.height * sampleBytes), 64));
    // Up to 3 columns are lost to aligning the quads.
    Size tile(roundDown(columns - (taps.width - 1) * target.channels() - 3, 32),
              sampleBytes == 1 ? 16 : 8);
    tile.height = rowsThatFit(tile.height, [&](int rows) {
        return (rows + taps.height - 1) * columns * sampleBytes +
               tileBytes(target.depth(), rows, tile.width);
    });
    variant.groupSize(128)
        .define("COLUMNS", columns)
        .define("ON_PROCESSOR", static_cast<int>(Stream::current().limits().isProcessor));
    describeSource(variant, source, hasAlignedRows(source.pixels));
    describeTile(variant, target, tile, tile.width);
    return tile;
}

}  // namespace cv::oclfilters::device
