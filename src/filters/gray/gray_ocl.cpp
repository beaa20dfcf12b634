#include <algorithm>

#include "filters/gray/gray.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

void Gray::compute(const Sources<device::Image>& sources,
                   const Target<device::Image>& target) const {
    const int groupSize = 128;
    const Size tile(4 * groupSize, 6);
    const bool aligned = std::all_of(sources.begin(), sources.end(), [&](const auto& source) {
        return device::isAligned(source, target.origin.x, source.pixels.channels());
    });

    device::Variant variant(programs::GRAY, "gray");
    variant.groupSize(groupSize)
        .define("PLANAR", static_cast<int>(sources.size() > 1))
        .define("FIXED_POINT", static_cast<int>(usesFixedPoint()));
    device::describeSource(variant, sources.front(), aligned);
    device::describeTile(variant, target.pixels, tile, tile.width);

    device::Launch launch(variant);
    for (const auto& source : sources) {
        launch.source(source, target.origin);
    }
    const auto& fixed = weights_.fixedPoint;
    launch.target(target.pixels)
        .value(usesFixedPoint() ? Vec4f(Vec4i(fixed[0], fixed[1], fixed[2], 0)) : weights_.floats())
        .overTiles(tile);
}

}  // namespace cv::oclfilters
