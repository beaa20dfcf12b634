#pragma once

#include "core/geometry.hpp"
#include "ocl/launch.hpp"

namespace cv::oclfilters::device {

/// How many samples wide a work-group's window is. The window of one row of outputs must fit a
/// device with little local memory.
inline int keyWindowColumns(int type, Size taps) {
    constexpr int MOST_BYTES = 12 << 10;
    return std::min(512, roundDown(MOST_BYTES / (taps.height * CV_ELEM_SIZE1(type)), 64));
}

/// How many outputs that leaves in a row. Up to 3 columns are lost to aligning the quads.
inline int keyWindowOutputs(int type, Size taps) {
    return roundDown(keyWindowColumns(type, taps) - (taps.width - 1) * CV_MAT_CN(type) - 3, 32);
}

/// Whether enough outputs are left to keep a work-group busy.
inline bool fitsKeyWindow(int type, Size taps) {
    return keyWindowOutputs(type, taps) >= 64;
}

/// The rows of a tile that suit a small window.
inline int keyWindowRows(const Image& image) {
    return image.elemSize1() == 1 ? 16 : 8;
}

/// Describes a kernel that includes opencl/common/key_window.cl, and returns its tile, which has at
/// most `mostRows`.
inline Size describeKeyWindow(Variant& variant, const Source<Image>& source, const Image& target,
                              Size taps, int mostRows) {
    const auto sampleBytes = static_cast<int>(source.pixels.elemSize1());
    const int columns = keyWindowColumns(source.pixels.type(), taps);
    Size tile(keyWindowOutputs(source.pixels.type(), taps), mostRows);
    tile.height = rowsThatFit(tile.height, [&](int rows) {
        return (rows + taps.height - 1) * columns * sampleBytes +
               tileBytes(target.depth(), rows, tile.width);
    });
    // A tall window is read in parts, so that a column of quads fits into this many registers.
    constexpr int MOST_REGISTERS = 88;
    const int windowRows = tile.height + taps.height - 1;
    const int parts = ceilDiv(windowRows * sampleBytes, MOST_REGISTERS);
    variant.groupSize(128)
        .define("WINDOW_ROWS", windowRows)
        .define("COLUMN_ROWS", ceilDiv(windowRows, parts))
        .define("COLUMNS", columns)
        .define("ON_PROCESSOR", static_cast<int>(Stream::current().limits().isProcessor));
    describeSource(variant, source, hasAlignedRows(source.pixels));
    describeTile(variant, target, tile, tile.width);
    return tile;
}

}  // namespace cv::oclfilters::device
