#include <cstring>

#include "filters/warp/warp.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

constexpr int TILE_PIXELS = 64;

/// Whether a row through the middle of the output crosses the source's rows at more than about 35
/// degrees, from where narrow bands pay on an H100. Either answer gives the same bytes.
bool isSteep(const Matx33d& matrix, Size output) {
    const Vec3d middle = matrix * Vec3d(output.width / 2.0, output.height / 2.0, 1);
    const double rowsPerPixel = (matrix(1, 0) - matrix(2, 0) * middle[1] / middle[2]) / middle[2];
    return std::abs(rowsPerPixel) > 0.6;
}

}  // namespace

void Warp::compute(const Sources<device::Image>& sources,
                   const Target<device::Image>& target) const {
    const Source<device::Image> source = sources.front().withBorder(sampler_.border);
    const int channels = source.pixels.channels();
    device::checkNativeDepth(source.pixels.depth());
    const int itemRows = sampler_.taps > 2 ? 1 : 4;
    const Size tile(TILE_PIXELS * channels,
                    sampler_.taps > 2 || target.pixels.elemSize() > 8 ? 8 : 16);
    // With a step that is a multiple of 512 bytes, a column of the source lies in one bank of the
    // cache, and its loads wait for each other. A narrow band reads fewer rows at once.
    const int bandPixels = hasMatrix() && isSteep(matrix_, output_.size) ? 8 : TILE_PIXELS;

    device::Variant variant(programs::WARP, "warp");
    variant.groupSize(128)
        .divideExactly()
        .define("POSITIONS", static_cast<int>(positions_))
        .define("RELATIVE", static_cast<int>(isRelative_))
        .define("TAPS", sampler_.taps)
        .define("STEP_BITS", sampler_.stepBits())
        .define("TRANSPARENT", static_cast<int>(sampler_.isTransparent))
        .define("BAND_PIXELS", bandPixels)
        .define("ITEM_ROWS", itemRows);
    device::describeSource(variant, source, false);
    device::describeTile(variant, target.pixels, tile, tile.width);

    const Mat blank = sampler_.blankPixel(source.pixels.type());
    std::array<uint32_t, 4> blankBits{};
    for (int channel = 0; channel < channels; ++channel) {
        std::memcpy(&blankBits[channel], blank.data + channel * blank.elemSize1(),
                    blank.elemSize1());
    }
    forEachBlock(target.area(), [&](Rect part, Point corner, const BlockMatrix& matrix) {
        device::Launch launch(variant);
        launch.source(source, {}).frame(source, {});
        // The kernel ignores those that this warp does not have.
        for (const size_t other : {size_t{1}, size_t{2}, sources.size() - 1}) {
            launch.plain(other > 0 && other < sources.size() ? sources[other].part(part)
                                                             : source.pixels);
        }
        (sampler_.taps > 2 ? launch.constant(sampler_.weights())
                           : launch.buffer(source.pixels.buffer))
            .target(target.pixels(part - target.origin))
            .value(matrix)
            .value(part.tl() - corner)
            .value(blankBits)
            .overTiles(tile);
    });
}

}  // namespace cv::oclfilters
