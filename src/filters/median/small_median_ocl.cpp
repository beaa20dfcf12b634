#include "core/geometry.hpp"
#include "filters/median/median.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void SmallMedian::compute(const Sources<device::Image>& sources,
                          const Target<device::Image>& target) const {
    constexpr int COLUMNS = 512;
    const Source<device::Image>& source = sources.front();
    const int depth = CV_MAT_DEPTH(type_);
    const int sampleBytes = CV_ELEM_SIZE1(type_);
    // Up to 3 samples align the quads.
    Size tile(roundDown(COLUMNS - (side_ - 1) * CV_MAT_CN(type_) - 3, 32),
              sampleBytes == 1 ? 16 : 8);
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        return (rows + side_ - 1) * COLUMNS * sampleBytes +
               device::tileBytes(depth, rows, tile.width);
    });

    device::Variant variant(programs::MEDIAN_SMALL, "median");
    variant.groupSize(128).define("COLUMNS", COLUMNS).define("SIDE", side_);
    variant.define("ON_PROCESSOR",
                   static_cast<int>(device::Stream::current().limits().isProcessor));
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(source, target.origin - Point(reach()))
        .target(target.pixels)
        .overTiles(tile);
}

}  // namespace cv::oclfilters
