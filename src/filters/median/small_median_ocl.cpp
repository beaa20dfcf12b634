#include "filters/median/median.hpp"
#include "ocl/key_window.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void SmallMedian::compute(const Sources<device::Image>& sources,
                          const Target<device::Image>& target) const {
    const Source<device::Image>& source = sources.front();
    device::Variant variant(programs::MEDIAN_SMALL, "median");
    variant.define("SIDE", side_);
    // The widest window takes its rows six at a time.
    const int rows = device::keyWindowRows(source.pixels) * (side_ < 7 ? 2 : 3) / 2;
    const Size tile =
        device::describeKeyWindow(variant, source, target.pixels, {side_, side_}, rows);
    device::Launch(variant)
        .source(source, target.origin - Point(reach()))
        .target(target.pixels)
        .overTiles(tile);
}

}  // namespace cv::oclfilters
