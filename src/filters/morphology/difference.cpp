#include "filters/morphology/difference.hpp"

#include "cpu/strips.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void Difference::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
        const Mat first = sources.front().pixels(strip.area() - sources.front().origin);
        const Mat last = sources.back().pixels(strip.area() - sources.back().origin);
        if (kind_ == Kind::SATURATED) {
            subtract(first, last, strip.pixels);
            return;
        }
        bitwise_not(last, strip.pixels);
        if (kind_ == Kind::BITWISE) {
            bitwise_and(first, strip.pixels, strip.pixels);
        }
    });
}

void Difference::compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const {
    const Size tile = device::plainTile(target.pixels.depth(), 512);
    device::Variant variant(programs::DIFFERENCE, "difference");
    variant.groupSize(128).define("KIND", static_cast<int>(kind_));
    device::describeSource(variant, sources.front(), false);
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(sources.front(), target.origin)
        .source(sources.back(), target.origin)
        .target(target.pixels)
        .overTiles(tile);
}

}  // namespace cv::oclfilters
