#include <algorithm>

#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/separable.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

/// The kernel lengths that one program serves along one axis. See opencl/separable/separable.cl.
struct TapClass {
    int maxTaps;
    int groupTaps;
    int sureTaps;
    int run;  ///< The fastest of those tried on an H100, for gaussian_sigma1, sigma3 and 61taps.
};

/// Few classes, so that a slider over sigma soon stops building programs.
TapClass classOf(int taps) {
    if (taps <= 9) {
        return {taps, taps, taps, 41};
    }
    if (taps <= 21) {
        const int maxTaps = roundUp(taps - 1, 4) + 1;
        return {maxTaps, maxTaps, maxTaps - 3, 17};
    }
    return {taps <= 63 ? 63 : Separable::MAX_FUSED_TAPS, device::hasFewRegisters() ? 8 : 16, 1, 29};
}

}  // namespace

Joints Separable::joints() const {
    // Longer weights leave no room for the arguments of a formula.
    const bool isShort = std::max(kernel_.size().width, kernel_.size().height) <= 63;
    return {isShort, isShort ? Joints::SAMPLES : Joints::NONE};
}

Leases Separable::scratch(Size target) const {
    return isLong()
               ? Leases::of(target + Size(2 * reach().width, 0), CV_32FC(CV_MAT_CN(outputType_)))
               : Leases();
}

void Separable::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    if (isLong()) {
        launchTwoPasses(sources.front(), target);
    } else {
        launchFused(sources.front(), target);
    }
}

void Separable::launchFused(const Source<device::Image>& source,
                            const Target<device::Image>& target) const {
    const TapClass across = classOf(kernel_.size().width);
    const TapClass down = classOf(kernel_.size().height);
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();

    // The vertical pass also computes the halo, and up to 3 samples that align its quads.
    const int halo = (across.maxTaps - 1) * channels + 3;
    const int columns = halo < 64 ? 512 : 1024;
    const int run = across.run;
    // A long kernel carries a tile's rows from one group of taps to the next, in registers.
    const bool isTight = device::hasFewRegisters() && down.maxTaps > down.groupTaps &&
                         source.pixels.depth() == CV_32F;
    Size tile(roundDown(columns - halo, 32), isTight ? 4 : 8);
    const int capacity = roundUp(tile.width, run * channels);
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        const int floats = rows * (columns + 4) + (run + across.groupTaps) * channels + 4;
        return floats * static_cast<int>(sizeof(float)) + device::tileBytes(depth, rows, capacity);
    });

    device::Variant variant(programs::SEPARABLE, "separable");
    variant.groupSize(128)
        .define("COLUMNS", columns)
        .define("RUN", run)
        .define("MAX_TAPS_X", across.maxTaps)
        .define("MAX_TAPS_Y", down.maxTaps)
        .define("GROUP_TAPS_X", across.groupTaps)
        .define("GROUP_TAPS_Y", down.groupTaps)
        .define("SURE_TAPS_X", across.sureTaps)
        .define("SURE_TAPS_Y", down.sureTaps);
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
    device::describeTile(variant, target.pixels, tile, capacity);
    device::describeDelta(variant, kernel_.delta, CV_MAT_DEPTH(outputType_));

    device::Launch(variant)
        .source(source, target.origin)
        .target(target.pixels)
        .weights(kernel_.x.data(), kernel_.x.size(), roundUp(across.maxTaps, across.groupTaps))
        .weights(kernel_.y.data(), kernel_.y.size(), roundUp(down.maxTaps, down.groupTaps))
        .value(kernel_.size())
        .value(kernel_.anchor)
        .value(static_cast<float>(kernel_.delta))
        .overTiles(tile);
}

void Separable::launchTwoPasses(const Source<device::Image>& source,
                                const Target<device::Image>& target) const {
    const Rect area =
        withHalo(expanded(target.area(), {reach().width, 0}), source.whole, source.border);
    const int floatType = CV_32FC(target.pixels.channels());
    const device::Scratch columns(area.size(), floatType);

    const Mat_<double> down(kernel_.y);
    const Mat_<double> across(kernel_.x);
    Filter2D({down.reshape(1, kernel_.size().height), {0, kernel_.anchor.y}}, floatType)
        .compute({source}, {columns.image(), area.tl()});
    Filter2D({across.reshape(1, 1), {kernel_.anchor.x, 0}, kernel_.delta}, outputType_)
        .compute({{columns.image(), area.tl(), source.whole, source.border}}, target);
}

}  // namespace cv::oclfilters
