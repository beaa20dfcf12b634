#include "filters/median/median.hpp"
#include "ocl/key_window.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void SmallMedian::compute(const Sources<device::Image>& sources,
                          const Target<device::Image>& target) const {
    const Source<device::Image>& source = sources.front();
    device::Variant variant(programs::MEDIAN_SMALL, "median");
    variant.define("SIDE", side_);
    // The widest window's loop takes six rows at a time, so its tile has a multiple of six.
    const int usualRows = device::keyWindowRows(source.pixels);
    const int rows = side_ < 7 ? usualRows : 6 * (usualRows / 4);
    const Size tile =
        device::describeKeyWindow(variant, source, target.pixels, {side_, side_}, rows);
    device::Launch(variant)
        .source(source, target.origin - Point(reach()))
        .target(target.pixels)
        .overTiles(tile);
}

}  // namespace cv::oclfilters
